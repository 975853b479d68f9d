import { expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { noteCalls, statesOf } from '../database/servers.js';
import { failure, settle } from '../settle.js';
import { PEBBLE, startPebble } from './pebble.js';

const LIVE = '/etc/letsencrypt/live/shop';

test('certbot runs only to obtain, change or renew a certificate, and a failure keeps the old one', async () => {
  const host = await startHost('certificates');
  const { apply } = sceneOn(host, { user: 'deploy', sudo: true });
  host.sh(startPebble('a.lab.test', 'b.lab.test', 'c.lab.test'));
  const takeCalls = noteCalls(host, 'certbot');
  const shop = {
    name: 'a.lab.test',
    certname: 'shop',
    server: PEBBLE,
    email: 'admin@lab.test',
    group: 'plain',
  };
  const states = (args = {}) => statesOf({ shop: ['acme.cert', { ...shop, ...args }] });
  const shown = (option: string) => host.sh(`openssl x509 -in ${LIVE}/cert.pem -noout ${option}`);
  const keyFile = () => host.sh(`stat -Lc '%U %G %a' ${LIVE}/privkey.pem`);

  const first = await settle(apply, states({ aliases: ['B.lab.test'] }));
  expect(first.steps.shop.comment).toBe('obtained a certificate for a.lab.test, b.lab.test');
  expect(shown('-issuer -ext subjectAltName')).toMatch(/Pebble[^]*DNS:a.lab.test, DNS:b.lab.test/);
  expect([keyFile(), takeCalls().length]).toEqual(['root plain 640\n', 1]);

  // pebble's certificates last five years.
  const planned = await apply(states({ aliases: ['b.lab.test'], renew: 3000 }), '--dry-run');
  expect(planned.steps.shop.comment).toBe('would renew the certificate');
  const ownerOnly = await apply(states({ aliases: ['b.lab.test'], mode: 600 }));
  expect([ownerOnly.steps.shop.comment, keyFile(), takeCalls()]).toEqual([
    'set mode',
    'root plain 600\n',
    [],
  ]);

  // Nothing serves this folder yet, so pebble cannot fetch the proof.
  const before = shown('-serial');
  const unproved = await apply(states({ aliases: ['c.lab.test'], webroot: '/srv' }));
  expect(unproved.steps.shop).toMatchObject(failure('Some challenges have failed'));
  expect(shown('-serial')).toBe(before);

  host.sh('setsid python3 -m http.server -b 127.0.0.1 -d /srv 80 >/dev/null 2>&1 &');
  await expect.poll(() => host.trySh("bash -c ': </dev/tcp/127.0.0.1/80'").code).toBe(0);
  const changed = await apply(states({ name: 'c.lab.test', webroot: '/srv', keysize: 2048, renew: 'force' }));
  expect(changed.steps.shop).toMatchObject({
    status: 'changed',
    changes: { names: { new: ['c.lab.test'] }, keysize: { new: 2048 }, expiry: { new: 'renewed' } },
  });
  expect(shown('-text')).toMatch(/rsaEncryption[^]*DNS:c.lab.test\n/);
  expect(keyFile()).toBe('root plain 640\n');
}, 120_000);
