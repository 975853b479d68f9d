import { createHmac, randomBytes } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { createSsh2Transport } from '../../../src/transport/ssh2/index.js';
import { type LabHost, startHost } from '../../lab/index.js';
import { makeFolder, runProcess } from '../../support/index.js';
import { makeKey, startSshd } from '../servers.js';
import { isolateFromTester, loginOf, tryLogin } from '../session.js';

const keys = {
  ED: makeKey(),
  RSA: makeKey(['-t', 'rsa', '-b', '2048']),
  OTHER: makeKey(),
  OTHER_RSA: makeKey(['-t', 'rsa', '-b', '2048']),
  OTHER_ECDSA: makeKey(['-t', 'ecdsa']),
};
let host: LabHost;
let port: number;

isolateFromTester();
beforeAll(async () => {
  host = await startHost('debian');
  host.sh('umask 077; cat >/ed', { input: readFileSync(keys.ED.path) });
  host.sh('umask 077; cat >/rsa', { input: readFileSync(keys.RSA.path) });
  ({ port } = startSshd(host, ['HostKey /ed', 'HostKey /rsa']));
});

function hashed(name: string) {
  const salt = randomBytes(20);
  return `|1|${salt.toString('base64')}|${createHmac('sha1', salt).update(name).digest('base64')}`;
}

function knownHostsOf(template: string) {
  const name = `[${host.address}]:${port}`;
  const words = { NAME: name, HASHED: hashed(name), ADDRESS: host.address, PORT: port };
  const text = template.replace(/\b[A-Z_]{2,}\b/g, (word) => keys[word]?.line ?? words[word]);
  return join(makeFolder({ known_hosts: text }), 'known_hosts');
}

const login = (knownHosts, more = {}) => loginOf(host.settings(), { port, knownHosts, ...more });

async function verdictOfSsh(knownHosts: string) {
  const options = [
    'BatchMode=yes',
    'StrictHostKeyChecking=yes',
    'UpdateHostKeys=no',
    'GlobalKnownHostsFile=none',
    `UserKnownHostsFile=${knownHosts}`,
  ].flatMap((option) => ['-o', option]);
  const target = ['-i', host.settings().identity_file, '-p', `${port}`, `root@${host.address}`];
  const { code, stderr } = await runProcess('ssh', ['-F', 'none', ...options, ...target, 'true']);
  if (code === 0) return 'ok';
  if (stderr.includes('REVOKED HOST KEY')) return 'host-key-revoked';
  if (stderr.includes('IDENTIFICATION HAS CHANGED')) return 'host-key-changed';
  return stderr.includes('host key is known') ? 'host-key-unknown' : stderr;
}

test.each([
  ['NAME ED', 'ok'],
  ['HASHED ED', 'ok'],
  ['web1,NAME,web2 ED a comment', 'ok'],
  ['# a comment\r\n\r\n  NAME\tED\r\n', 'ok'],
  ['nonsense\nNAME ssh-ed25519 !!!\n|1|x ED\nNAME ED', 'ok'],
  ['NAME OTHER\nNAME ED', 'ok'],
  ['NAME RSA', 'ok'],
  ['HASHED RSA', 'ok'],
  ['NAME OTHER_ECDSA\nHASHED RSA', 'ok'],
  ['ADDRESS ED', 'ok'],
  ['* ED', 'ok'],
  ['[10.7?.*]:PORT ED', 'ok'],
  ['[10.*]:*,![10.0.*]:* ED', 'ok'],
  ['@cert-authority * OTHER\nNAME ED', 'ok'],
  ['@revoked * OTHER\n@revoked web1 ED\nNAME ED', 'ok'],
  ['', 'host-key-unknown'],
  ['#NAME ED', 'host-key-unknown'],
  ['[ADDRESS]:1 ED', 'host-key-unknown'],
  ['ADDRESS OTHER', 'host-key-unknown'],
  ['[10.*]:*,!NAME ED', 'host-key-unknown'],
  ['!web1 ED', 'host-key-unknown'],
  ['@cert-authority NAME ED', 'host-key-unknown'],
  ['@unheard-of NAME ED', 'host-key-unknown'],
  ['NAME OTHER', 'host-key-changed'],
  ['HASHED OTHER', 'host-key-changed'],
  ['NAME OTHER_RSA', 'host-key-changed'],
  ['HASHED OTHER_RSA', 'host-key-changed'],
  ['NAME OTHER_ECDSA', 'host-key-changed'],
  ['NAME OTHER\nNAME RSA', 'host-key-changed'],
  ['NAME OTHER\nADDRESS ED', 'host-key-changed'],
  ['NAME ED\n@revoked * ED', 'host-key-revoked'],
  ['@revoked HASHED ED\nNAME ED', 'host-key-revoked'],
])('%j is %s, as for ssh', async (template, expected) => {
  const file = knownHostsOf(template);
  const [ours, theirs] = await Promise.all([
    tryLogin(createSsh2Transport(), login(file)),
    verdictOfSsh(file),
  ]);
  expect({ tssh: ours.code, ssh: theirs }).toEqual({ tssh: expected, ssh: expected });
});

test('an unknown key is refused with its fingerprint and the remedy', async () => {
  const { message } = await tryLogin(createSsh2Transport(), login(knownHostsOf('')));
  expect(message).toContain(keys.ED.fingerprint);
  expect(message).toContain('host_key_check: accept-new');
});

describe('accept-new', () => {
  const accept = (file, transport = createSsh2Transport()) =>
    tryLogin(transport, login(file, { hostKeyCheck: 'accept-new' }));
  const newLine = () => `[${host.address}]:${port} ${keys.ED.line}\n`;

  test('makes a private default file, with one line for many names', async () => {
    const transport = createSsh2Transport();
    const results = await Promise.all(Array.from({ length: 8 }, () => accept(undefined, transport)));
    expect(results.map(({ code }) => code)).toEqual(Array(8).fill('ok'));

    const folder = join(process.env.HOME!, '.ssh');
    const file = join(folder, 'known_hosts');
    expect(readFileSync(file, 'utf8')).toBe(newLine());
    expect([folder, file].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
    expect(await verdictOfSsh(file)).toBe('ok');
    expect((await tryLogin(createSsh2Transport(), login(undefined))).code).toBe('ok');
  });

  test('starts a line of its own', async () => {
    const file = knownHostsOf('web1 OTHER');
    await accept(file);
    expect(readFileSync(file, 'utf8')).toBe(`web1 ${keys.OTHER.line}\n${newLine()}`);
  });

  test('refuses a changed key, with a command that removes the old one', async () => {
    const file = knownHostsOf('# first\nHASHED OTHER\n');
    const { code, message } = await accept(file);
    expect(code).toBe('host-key-changed');
    for (const part of [keys.ED.fingerprint, keys.OTHER.fingerprint, `${file}:2`])
      expect(message).toContain(part);
    expect(readFileSync(file, 'utf8')).not.toContain(keys.ED.line);

    await runProcess('sh', ['-c', message.match(/ssh-keygen -R .*/)[0]]);
    expect((await accept(file)).code).toBe('ok');
  });

  test('fails when the file cannot be read or written', async () => {
    const folder = makeFolder({ file: '' });
    expect((await accept(folder)).code).toBe('known-hosts-unusable');
    expect((await accept(join(folder, 'file', 'known_hosts'))).code).toBe('known-hosts-unusable');
  });
});
