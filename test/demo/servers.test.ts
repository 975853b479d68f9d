import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import ssh2 from 'ssh2';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { type Demo, startDemo } from '../../src/demo/index.js';
import { generateKeyPair } from '../../src/demo/key-pair.js';
import { createSsh2Transport } from '../../src/transport/ssh2/index.js';
import { afterThisFile, checkout, makeFolder } from '../support/index.js';
import { transportContract } from '../transport/contract.js';
import { drain, isolateFromTester, loginOf, run, tryLogin } from '../transport/session.js';

isolateFromTester();

async function start() {
  const demo = await startDemo(checkout);
  afterThisFile(() => demo.stop({}));
  return demo;
}

const settingsOf = (demo: Demo, name = 'web1') =>
  parse(readFileSync(join(demo.dir, 'inventory/zz-demo.yaml'), 'utf8')).hosts[name];

let demo: Demo;
beforeAll(async () => {
  demo = await start();
});

describe('ssh2 to a demo server', () => {
  transportContract(createSsh2Transport, () => loginOf(settingsOf(demo)));
});

test('each host works in a folder of its own', async () => {
  expect(demo.hosts).toEqual(['web1', 'web2', 'db1']);
  for (const name of demo.hosts) {
    const login = loginOf(settingsOf(demo, name));
    const { stdout } = await run(createSsh2Transport(), login, 'pwd; echo "$HOME"; echo "$TMPDIR"');
    const folder = join(demo.dir, 'hosts', name);
    expect(stdout).toBe(`${folder}/home\n${folder}/home\n${folder}/tmp\n`);
  }
});

test('another user, another key and a password are all refused', async () => {
  const otherKey = join(makeFolder({ key: generateKeyPair().privateText }), 'key');
  for (const more of [
    { user: 'root' },
    { identityFile: otherKey },
    { identityFile: undefined, password: 'demo' },
  ]) {
    expect((await tryLogin(createSsh2Transport(), loginOf(settingsOf(demo), more))).code).toBe(
      'login-refused',
    );
  }
});

test('the right public key with a signature by another key is refused', async () => {
  const { host, port, user, identity_file } = settingsOf(demo);
  const key = ssh2.utils.parseKey(readFileSync(identity_file));
  const otherKey = ssh2.utils.parseKey(generateKeyPair().privateText);
  const sign = vi.spyOn(key, 'sign').mockImplementation((data) => otherKey.sign(data));

  const client = new ssh2.Client();
  client.connect({ host, port, username: user, authHandler: [{ type: 'publickey', username: user, key }] });
  await expect(once(client, 'ready')).rejects.toThrow('authentication methods failed');
  expect(sign).toHaveBeenCalled();
});

test('stop ends commands and their children, closes the ports and removes the folder', async () => {
  const own = await start();
  const login = loginOf(settingsOf(own));
  const channel = await createSsh2Transport().open(login, 'sleep 600 & echo $!; wait');
  const child = Number(String(await once(channel.stdout, 'data')));
  const result = drain(channel);
  const isRunning = () => existsSync(`/proc/${child}/cwd`);
  expect(isRunning()).toBe(true);

  await own.stop({});
  expect((await result).exitCode).toBeNull();
  await expect.poll(isRunning).toBe(false);
  expect(existsSync(own.dir)).toBe(false);
  expect((await tryLogin(createSsh2Transport(), { ...login, identityFile: undefined })).code).toBe(
    'connection-refused',
  );
});

test('stop can keep the folder', async () => {
  const own = await start();
  await own.stop({ keepFolder: true });
  expect(existsSync(join(own.dir, 'states/top.yaml'))).toBe(true);
});

test('a start that fails leaves nothing behind', async () => {
  const temporary = makeFolder();
  const empty = makeFolder();
  symlinkSync(temporary, join(empty, 'tmp'));
  vi.stubEnv('TMPDIR', join(empty, 'tmp'));
  await expect(startDemo(empty)).rejects.toThrow('inventory');
  expect(readdirSync(temporary)).toEqual([]);
});
