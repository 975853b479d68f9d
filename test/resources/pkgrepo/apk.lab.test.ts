// The lab has no apk, so this covers what tssh does with apk's files alone.
import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';

const host = await startHost('busybox');
host.write('/etc/os-release', 'NAME="Alpine Linux"\nID=alpine\n');
const { apply, project } = sceneOn(host);

test('repositories are added, switched and removed, and a key keeps its name', async () => {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).publicKey.export({
    type: 'spki',
    format: 'pem',
  });
  project.write('states/shop-1a2b.pub', key);
  project.write('states/junk.pub', '<html>');
  host.write('/etc/apk/repositories', '/srv/v3/main\n#/srv/v3/community\n/srv/edge/testing\n');
  host.write('/etc/apk/repositories.d/old.list', '/srv/old\n');
  const states = `
shop: { pkgrepo.managed: { baseurl: '@shop /srv/shop', key_url: shop-1a2b.pub, refresh: false } }
community: { pkgrepo.managed: { refresh: false } }
testing: { pkgrepo.managed: { enabled: false, refresh: false } }
old: pkgrepo.absent
`;
  expect(Object.values((await apply(states)).statuses)).toEqual(Array(4).fill('changed'));
  expect(host.sh('cd /etc/apk; cat repositories repositories.d/* keys/shop-1a2b.pub')).toBe(
    `/srv/v3/main\n/srv/v3/community\n#/srv/edge/testing\n@shop /srv/shop\n${key}`,
  );
  const { steps, statuses } = await apply(`${states}
junk: { pkgrepo.managed: { baseurl: /srv/junk, key_url: junk.pub } }
nowhere: pkgrepo.managed
`);
  expect(Object.values(statuses)).toEqual([...Array(4).fill('ok'), 'failed', 'failed']);
  expect(steps.junk.comment).toContain('not a public key');
  expect(steps.nowhere.comment).toContain('Give its "baseurl"');
});

test("packages and their holds are read from apk's database and world", async () => {
  host.write('/lib/apk/db/installed', 'P:curl\nV:8.5.0-r1\np:cmd:curl=8.5.0-r1\nF:usr\n\nP:jq\nV:1.7-r0\n\n');
  host.write('/etc/apk/world', 'curl@edge=8.5.0-r1\njq><Q1abc=\n!telnet\n');
  const { statuses } = await apply(`
curl: { pkg.installed: { version: '>8.5.0_rc2', hold: true } }
cmd:curl: pkg.installed
jq: pkg.unheld
telnet: pkg.held
wget: pkg.removed
`);
  expect(Object.values(statuses)).toEqual(Array(5).fill('ok'));
});
