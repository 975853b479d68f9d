import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { channelOf } from './process-channel.js';
import { systemReason } from '../input/system-error.js';
import { ConnectionError, type Transport } from './transport.js';

/** Runs on the controller, as the user who started tssh. */
export function createLocalTransport(): Transport {
  return {
    async open(_login, command, signal) {
      signal?.throwIfAborted();
      // As over SSH, it starts at home, and has no terminal whose Ctrl-C could reach it.
      const child = spawn('/bin/sh', ['-c', command], {
        cwd: existsSync(homedir()) ? homedir() : '/',
        detached: true,
      });
      await once(child, 'spawn').catch((error: unknown) => {
        throw new ConnectionError('shell-failed', `Cannot start /bin/sh: ${systemReason(error)}.`);
      });
      return channelOf(child, (exitCode) => ({ exitCode }));
    },
    close: () => Promise.resolve(),
  };
}
