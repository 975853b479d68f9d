import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { channelOf } from './process-channel.js';
import { systemReason } from '../input/system-error.js';
import { ConnectionError, type Transport } from './transport.js';

/** The transport that runs commands on the controller, as the user who started tssh. */
export function createLocalTransport(): Transport {
  return {
    async open(_login, command, signal) {
      signal?.throwIfAborted();
      // As over SSH, the command starts in the home folder, and Ctrl-C in the terminal does not reach it.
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
