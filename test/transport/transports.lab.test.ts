import { once } from 'node:events';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createTransports } from '../../src/transport/index.js';
import { type LabHost, startHost, startRelay } from '../lab/index.js';
import { transportContract } from './contract.js';
import { listen, makeKey, startSshd } from './servers.js';
import { drain, isolateFromTester, loginOf, run, tryLogin } from './session.js';

let host: LabHost;
const transports = createTransports();

isolateFromTester();
beforeAll(async () => {
  host = await startHost('debian');
  host.sh('chpasswd', { input: "plain:pä$$ 'word\n" });
});
afterAll(() => transports.close());

describe('local', () => {
  const local = () => ({ ...loginOf(host.settings()), host: 'localhost', transport: 'local' as const });
  transportContract(() => transports, local);
});

describe('ssh2 through a jump host', () => {
  transportContract(
    () => transports,
    () => loginOf(host.settings(), { via: loginOf(host.settings('plain')) }),
  );
});

describe('openssh', () => {
  const login = (more = {}, settings = host.settings()) =>
    loginOf(settings, { transport: 'openssh', ...more });
  transportContract(() => transports, login);

  test("a command's own exit 255 is not taken for ssh's", async () => {
    expect(await run(transports, login(), 'exit 255')).toEqual({ stdout: '', stderr: '', exitCode: 255 });
  });

  test.each([
    ['cut', 'was lost'],
    ['goSilent', 'has been silent'],
  ])('a connection that is %s is an error, not an end', async (fate, words) => {
    const relay = await startRelay(host);
    const channel = await transports.open(
      login({ silenceTimeoutMs: 4000 }, relay.settings()),
      'echo in; cat',
    );
    await once(channel.stdout, 'data');
    relay[fate]();
    const { exitCode, error } = await drain(channel);
    expect([exitCode, error?.code]).toEqual([null, 'connection-lost']);
    expect(error?.message).toContain(words);
  });

  test('a password gets in, and a wrong or missing one is not sent again', async () => {
    const { port, log } = startSshd(host, ['KbdInteractiveAuthentication yes', 'LogLevel VERBOSE']);
    const attempt = (password?: string) =>
      tryLogin(transports, login({ port, user: 'plain', identityFile: undefined, password }));
    expect((await attempt("pä$$ 'word")).code).toBe('ok');
    expect((await attempt()).message).toContain('only on a terminal');
    expect(await attempt('mistaken')).toEqual({
      code: 'login-refused',
      message: expect.stringContaining('Tried: the password.'),
    });
    expect(log().match(/^Failed (password|keyboard-interactive)/gm)).toHaveLength(1);
  });

  test('each failure has the code that ssh2 gives it', async () => {
    const [closed, mute] = [await listen(() => {}), await listen(() => {})];
    await closed.stop();
    const stranger = makeKey();
    const cases = {
      'connection-refused': { host: '127.0.0.1', port: closed.port },
      'connect-timeout': { host: '127.0.0.1', port: mute.port, connectTimeoutMs: 1000 },
      'host-key-unknown': { knownHosts: '/dev/null' },
      'login-refused': { identityFile: stranger.path },
      'handshake-failed': { port: startSshd(host, ['Ciphers 3des-cbc']).port },
    };
    for (const [code, more] of Object.entries(cases)) {
      for (const transport of ['ssh2', 'openssh']) {
        expect([transport, (await tryLogin(transports, login({ ...more, transport }))).code]).toEqual([
          transport,
          code,
        ]);
      }
    }
    expect((await tryLogin(transports, login(cases['login-refused']))).message).toContain(
      `Tried: key ${stranger.path}.`,
    );
  });
});
