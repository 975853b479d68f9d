import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { createSsh2Transport } from '../../../src/transport/ssh2/index.js';
import { type LabHost, startHost } from '../../lab/index.js';
import { makeFolder, startProcess } from '../../support/index.js';
import { makeKey, startSshd } from '../servers.js';
import { isolateFromTester, loginOf, run, tryLogin } from '../session.js';

const password = 'pä$$ "word"';
let host: LabHost;

isolateFromTester();
beforeAll(async () => {
  host = await startHost('debian');
  host.sh('chpasswd', { input: `plain:${password}\n` });
});

const login = (more) => loginOf(host.settings('plain'), { identityFile: undefined, ...more });
const attempt = (more = {}) => tryLogin(createSsh2Transport(), login(more));

function authorize(key: ReturnType<typeof makeKey>, on = host) {
  on.sh('cat >>/home/plain/.ssh/authorized_keys', { input: `\n${key.line}\n` });
  return key;
}

function defaultKey(name: string, options: string[] = []) {
  mkdirSync(join(process.env.HOME!, '.ssh'), { recursive: true });
  return makeKey(options, join(process.env.HOME!, '.ssh', name));
}

async function startAgent(keys: { path: string }[]) {
  const socket = join(makeFolder(), 'agent');
  startProcess('ssh-agent', ['-D', '-a', socket]);
  await expect.poll(() => existsSync(socket)).toBe(true);
  vi.stubEnv('SSH_AUTH_SOCK', socket);
  execFileSync('ssh-add', ['-q', ...keys.map(({ path }) => path)]);
}

const strangers = (count: number) => Array.from({ length: count }, () => makeKey());
const encrypt = ({ path }, ...options: string[]) =>
  execFileSync('ssh-keygen', ['-p', '-P', '', '-N', 'passphrase', '-a', '1', '-f', path, ...options]);

describe('key files', () => {
  test.each([
    '-t ecdsa',
    '-t rsa -b 2048',
    '-t rsa -b 2048 -m PEM',
    '-t rsa -b 2048 -m PKCS8',
    '-t ecdsa -m PKCS8',
  ])('ssh-keygen %s', async (options) => {
    expect((await attempt({ identityFile: authorize(makeKey(options.split(' '))).path })).code).toBe('ok');
  });

  test('dropbear takes an RSA key, and a password', async () => {
    const busybox = await startHost('busybox');
    const key = authorize(makeKey(['-t', 'rsa', '-b', '2048']), busybox);
    const hash = host.sh('grep ^plain: /etc/shadow');
    busybox.sh('sed -i /^plain:/d /etc/shadow; cat >>/etc/shadow', { input: hash });
    for (const more of [{ identityFile: key.path }, { identityFile: undefined, password }]) {
      expect((await tryLogin(createSsh2Transport(), loginOf(busybox.settings('plain'), more))).code).toBe(
        'ok',
      );
    }
  });

  test('the default files serve, past an encrypted one and a broken agent', async () => {
    encrypt(defaultKey('id_ecdsa', ['-t', 'ecdsa']));
    authorize(defaultKey('id_ed25519'));
    vi.stubEnv('SSH_AUTH_SOCK', join(makeFolder(), 'gone'));
    expect((await attempt()).code).toBe('ok');
  });

  test('a key is read once a run', async () => {
    const transport = createSsh2Transport();
    const { path } = authorize(makeKey());
    await tryLogin(transport, login({ identityFile: path }));
    rmSync(path);
    expect((await tryLogin(transport, login({ identityFile: path }))).code).toBe('ok');
  });

  test.each([
    ['missing', ({ path }) => rmSync(path), 'no such file'],
    ['encrypted', encrypt, 'is encrypted: load it into the SSH agent with ssh-add'],
    ['empty', ({ path }) => writeFileSync(path, ''), 'is not a private key'],
    ['public', ({ path, line }) => writeFileSync(path, line), 'is a public key'],
  ])('a named key that is %s is said to be', async (_kind, spoil, expected) => {
    const key = makeKey();
    spoil(key);
    const { code, message } = await attempt({ identityFile: key.path });
    expect(code).toBe('identity-unusable');
    expect(message).toContain(key.path);
    expect(message).toContain(expected);
  });
});

describe('the agent', () => {
  test.each(['ed25519', 'rsa'])('signs with an %s key', async (type) => {
    await startAgent([makeKey(), authorize(makeKey(['-t', type]))]);
    expect((await attempt()).code).toBe('ok');
  });

  test('a named key that only the agent can use goes before its other keys', async () => {
    const key = authorize(makeKey());
    const oldFormat = authorize(makeKey(['-t', 'ecdsa']));
    await startAgent([...strangers(7), key, oldFormat]);
    encrypt(key);
    encrypt(oldFormat, '-m', 'PEM');
    expect((await attempt({ identityFile: `${key.path}.pub` })).code).toBe('ok');
    rmSync(`${key.path}.pub`);
    expect((await attempt({ identityFile: key.path })).code).toBe('ok');
    expect((await attempt({ identityFile: oldFormat.path })).code).toBe('ok');
  });

  test('too many keys are a refusal, but leave room for a password', async () => {
    await startAgent(strangers(7));
    expect(await attempt()).toEqual({
      code: 'login-refused',
      message: expect.stringContaining('Too many authentication failures'),
    });
    expect((await attempt({ password })).code).toBe('ok');
  });
});

describe('passwords', () => {
  test.each([
    ['password', ['PasswordAuthentication yes', 'KbdInteractiveAuthentication yes']],
    ['keyboard-interactive', ['PasswordAuthentication no', 'KbdInteractiveAuthentication yes']],
  ])('by %s: the right one gets in, and a wrong one is tried once', async (method, options) => {
    const { port, log } = startSshd(host, [...options, 'LogLevel VERBOSE']);
    expect((await attempt({ port, password })).code).toBe('ok');
    const { code, message } = await attempt({ port, password: 'mistaken' });
    expect(code).toBe('login-refused');
    expect(message).toContain('Tried: the password.');
    expect(message).not.toContain('mistaken');
    await expect
      .poll(() => log().match(/^Failed (password|keyboard-interactive)/gm))
      .toEqual([`Failed ${method}`]);
  });

  test('a server that wants a key and then a password gets both', async () => {
    const { port } = startSshd(host, ['AuthenticationMethods publickey,password']);
    const key = authorize(makeKey());
    expect((await attempt({ port, password, identityFile: key.path })).code).toBe('ok');
    await startAgent([key]);
    expect((await attempt({ port, password })).code).toBe('ok');
  });
});

test("a key file signs at once, an agent's key is offered first, and no further host key is proved", async () => {
  const key = authorize(makeKey());
  const logOf = async (more) => {
    const { port, log } = startSshd(host, ['LogLevel=DEBUG1', 'MaxAuthTries=2']);
    expect((await attempt({ port, ...more })).code).toBe('ok');
    return log();
  };
  authorize(defaultKey('id_ed25519'));
  const ofFiles = await logOf({ identityFile: makeKey().path });
  expect(ofFiles.match(/(?:Failed|Postponed|Accepted) publickey/g)).toEqual([
    'Failed publickey',
    'Accepted publickey',
  ]);
  expect(ofFiles).toContain('server_input_channel_open');
  expect(ofFiles).not.toContain('hostkeys-prove');
  await startAgent([key]);
  expect(await logOf({})).toContain('Postponed publickey');
});

test("sshd's announcement of its host keys is acknowledged at once", async () => {
  const { port, log } = startSshd(host, ['LogLevel=DEBUG3']);
  expect((await attempt({ port, identityFile: authorize(makeKey()).path })).code).toBe('ok');
  expect(log()).toContain('Received SSH2_MSG_IGNORE');
});

test('a refusal lists what was tried, in order, and is not repeated', async () => {
  const { port, log } = startSshd(host, ['PasswordAuthentication no', 'LogLevel VERBOSE']);
  const [named, held] = strangers(2);
  const fallback = defaultKey('id_ed25519');
  const locked = defaultKey('id_ecdsa', ['-t', 'ecdsa']);
  encrypt(locked);
  await startAgent([held, named]);

  const { code, message } = await attempt({ port, identityFile: named.path, password });
  expect(code).toBe('login-refused');
  expect(message).toContain(`Tried: key ${named.path}, agent key ${held.fingerprint}, key ${fallback.path}.`);
  expect(message).toContain('The server accepts: publickey.');
  expect(message).toContain(`${locked.path} is encrypted`);
  expect(log().match(/^Connection from/gm)).toHaveLength(1);
});

test('with nothing to try, it says so', async () => {
  expect((await attempt()).message).toContain('There was no key or password to try.');
});

test('the user defaults to the local one, and the port to 22', async () => {
  const bare = loginOf(host.settings(), { user: undefined, port: undefined });
  expect((await run(createSsh2Transport(), bare, 'id -un')).stdout).toBe('root\n');
});

test('a server that allows no session, or shares no cipher, is told from one that is down', async () => {
  const identityFile = host.settings().identity_file;
  const withOption = (option) => attempt({ identityFile, port: startSshd(host, [option]).port });
  expect((await withOption('MaxSessions 0')).code).toBe('shell-failed');
  expect(await withOption('Ciphers 3des-cbc')).toEqual({
    code: 'handshake-failed',
    message: expect.stringContaining('no matching'),
  });
});

test('connections that a busy server drops are tried again', async () => {
  const { port, log } = startSshd(host, ['MaxStartups 3']);
  const transport = createSsh2Transport();
  const crowd = Array.from({ length: 5 }, () => tryLogin(transport, loginOf(host.settings(), { port })));
  expect((await Promise.all(crowd)).map(({ code }) => code)).toEqual(Array(5).fill('ok'));
  expect(log()).toContain('MaxStartups');
});
