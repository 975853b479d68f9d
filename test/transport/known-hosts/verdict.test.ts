import crypto, { createHmac, randomBytes } from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { expect, onTestFinished, test, vi } from 'vitest';
import { EntryIndex } from '../../../src/transport/known-hosts/entry-index.js';
import { parseEntries } from '../../../src/transport/known-hosts/entry.js';
import { hostKeyOf } from '../../../src/transport/known-hosts/host-key.js';
import { judge } from '../../../src/transport/known-hosts/verdict.js';

const randomKey = () =>
  hostKeyOf(Buffer.concat([Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0 '), randomBytes(32)]));
const indexOf = (text: string) => [new EntryIndex(parseEntries(text, 'known_hosts'))];

test.each([
  ['Web1', 'wEB1', 'trusted'],
  ['\uFEFFweb1', 'web1', 'trusted'],
  ['::1', '::1', 'trusted'],
  ['w.b*', 'web1', 'unknown'],
  ['web[12]*', 'web1', 'unknown'],
  ['web?', 'web10', 'unknown'],
])('the entry %j makes %s %s', (names, host, expected) => {
  const key = randomKey();
  expect(judge(indexOf(`${names} ${key.type} ${key.base64}`), { host, port: 22 }, key).kind).toBe(expected);
});

test('a known host costs one hash, however many hashed lines there are', () => {
  const hosts = Array.from({ length: 500 }, (_, index) => ({ host: `web${index}`, key: randomKey() }));
  const lines = hosts.map(({ host, key }) => {
    const salt = randomBytes(20);
    const hash = createHmac('sha1', salt).update(host).digest('base64');
    return `|1|${salt.toString('base64')}|${hash} ${key.type} ${key.base64}`;
  });
  const indexes = indexOf(lines.join('\n'));

  const hashing = vi.spyOn(crypto, 'createHmac');
  syncBuiltinESMExports();
  onTestFinished(() => {
    hashing.mockRestore();
    syncBuiltinESMExports();
  });
  for (const { host, key } of hosts) expect(judge(indexes, { host, port: 22 }, key).kind).toBe('trusted');
  expect(hashing).toHaveBeenCalledTimes(hosts.length);
});
