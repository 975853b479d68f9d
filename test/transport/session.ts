import { buffer } from 'node:stream/consumers';
import { afterEach, beforeEach, vi } from 'vitest';
import type { Channel, Login, Transport } from '../../src/transport/transport.js';
import { makeFolder } from '../support/index.js';

/** Turns inventory settings into a login. */
export function loginOf({ host, port, user, identity_file, known_hosts }, more: Partial<Login> = {}): Login {
  return {
    name: 'target',
    host,
    port,
    user,
    identityFile: identity_file,
    knownHosts: known_hosts,
    hostKeyCheck: 'strict',
    connectTimeoutMs: 40_000,
    silenceTimeoutMs: 40_000,
    ...more,
  };
}

/** Gives each test an empty HOME and no agent. */
export function isolateFromTester() {
  beforeEach(() => {
    vi.stubEnv('HOME', makeFolder());
    vi.stubEnv('SSH_AUTH_SOCK', undefined);
  });
  afterEach(() => {
    vi.unstubAllEnvs();
  });
}

export async function drain(channel: Channel) {
  const [stdout, stderr, end] = await Promise.all([
    buffer(channel.stdout),
    buffer(channel.stderr),
    channel.ended,
  ]);
  return { stdout: stdout.toString('latin1'), stderr: stderr.toString('latin1'), ...end };
}

export async function run(transport: Transport, login: Login, command: string, input: string | Buffer = '') {
  const channel = await transport.open(login, command);
  channel.stdin.end(input);
  return drain(channel);
}

/** `ok`, or the code and message of the failure. */
export function tryLogin(transport: Transport, login: Login) {
  return run(transport, login, 'echo ok').then(
    ({ stdout }) => ({ code: stdout.trim(), message: '' }),
    ({ code, message }) => ({ code, message }),
  );
}
