import { beforeAll, expect, test } from 'vitest';
import { stageFor } from '../pkg/contract/stage.js';
import { serveFiles } from '../pkg/web-server.js';
import { makeKey, SIGNED } from './signed.js';

let stage;
let shop;
let other;

beforeAll(async () => {
  stage = await stageFor('apt', [], 'managers');
  [shop, other] = ['shop', 'other'].map((name) => makeKey(stage.host, name));
  SIGNED.apt.make(stage.host);
});

const repository = (id: string, args: string) =>
  `${id}: { pkgrepo.managed: { name: 'deb copy:/srv/shop ./', ${args} } }\n`;

test('what is not the key that was asked for changes nothing', async () => {
  const web = await serveFiles({ '/page': '<html>Sign in</html>', '/pks/lookup': other.armored });
  const { steps } = await stage.apply(
    repository('page', `key_url: '${web.url}/page'`) +
      repository('missing', `key_url: '${web.url}/missing'`) +
      repository('swapped', `keyid: ${shop.fingerprint}, keyserver: '${web.url}'`) +
      repository('foreign', 'baseurl: somewhere'),
  );
  expect(Object.values(steps).map(({ status, comment }) => `${status}: ${comment}`)).toEqual([
    expect.stringMatching(/^failed: key_url gave something that is not an OpenPGP public key/),
    expect.stringMatching(/^failed: .*HTTP 404/),
    expect.stringMatching(`^failed: The key server gave ${other.fingerprint}`),
    expect.stringMatching(/^failed: "baseurl" has no meaning for apt/),
  ]);
  expect(stage.host.sh('find /etc/apt -name "*shop*"')).toBe('');
});

test('of what a key server sends only the named key is trusted, and it goes with the repository', async () => {
  const web = await serveFiles({ '/pks/lookup': other.armored + shop.armored });
  const args = `keyid: ${shop.fingerprint.slice(-16)}, keyserver: '${web.url}', file: /etc/apt/sources.list.d/shop.sources`;
  const states = `${repository('shop', args)}ware: pkg.installed`;
  expect((await stage.apply(states, '--dry-run')).statuses).toEqual({ shop: 'changed', ware: 'changed' });
  expect((await stage.apply(states)).statuses).toEqual({ shop: 'changed', ware: 'changed' });
  const trusted = stage.host.sh('gpg --show-keys --with-colons /etc/apt/trusted.gpg.d/tssh-*');
  expect(trusted.match(/(?<=^fpr:+)\w+/gm)).toEqual([shop.fingerprint]);

  await stage.apply("'deb copy:/srv/shop ./': pkgrepo.absent");
  expect(stage.host.sh('find /etc/apt -name "*shop*"')).toBe('');
});

test('a repository that a file step adds is seen, though the lists were refreshed earlier in the run', async () => {
  stage.host.sh('dpkg -P ware');
  const { statuses } = await stage.apply(`
early: { pkg.installed: { name: ware } }
/etc/apt/sources.list.d/late.list: { file.managed: { contents: 'deb [trusted=yes] copy:/srv/shop ./' } }
late: { pkg.installed: { name: ware } }
`);
  expect(statuses).toMatchObject({ early: 'failed', late: 'changed' });
});
