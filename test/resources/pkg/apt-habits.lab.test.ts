import { beforeAll, expect, test } from 'vitest';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { stageFor, versions } from './contract/stage.js';

let stage;

const ASKS = `. /usr/share/debconf/confmodule
db_input critical asking/colour || :
db_go
db_get asking/colour
echo "$RET" >/etc/colour`;

beforeAll(async () => {
  stage = await stageFor('apt', [
    ...versions('candidate', '!1.0~rc1-1 1.0-1'),
    ...versions('left', '!1-1', { conffiles: { '/etc/left.conf': 'x' } }),
    ...versions('left-over', '!1-1', { conffiles: { '/etc/left-over.conf': 'x' } }),
    ...versions('halfway', '1-1', { postinst: 'echo no database yet; test -e /run/mended' }),
    ...versions('asking', '1-1', { postinst: ASKS }),
    ...versions('pinned', '1-1 2-1 3-1'),
    ...versions('floor', '1-1 2-1 3-1'),
    ...versions('libc++', '1-1'),
    ...versions('spare', '1-1'),
  ]);
});

test("dpkg's own cases, with a French locale and debconf", async () => {
  stage.host.sh(`dpkg -r left left-over
    printf 'LANG=C.UTF-8\\nLANGUAGE=fr\\n' >/etc/environment
    printf 'Package: pinned\\nPin: version 2-1\\nPin-Priority: 900\\n' >/etc/apt/preferences.d/pinned`);
  expect(stage.host.sh('LANG=C.UTF-8 LANGUAGE=fr apt-cache policy dpkg')).toContain('Candidat');
  const states = `
answers:
  debconf.set:
    name: asking
    data:
      asking/colour: { type: string, value: 'dark  red # not a comment' }
      asking/sure: { type: boolean, value: True }
      asking/word: { type: password, value: hunter2 }
all: { pkg.installed: { pkgs: [candidate: '>=1.0', left, asking, pinned: latest, libc++: null] } }
floor: { pkg.installed: { version: 2, allow_updates: true } }
left-over: pkg.purged
`;
  const { steps, report, notOk } = await stage.apply(states);
  expect(stage.installed(), notOk.join('\n')).toMatchObject({
    candidate: '1.0-1',
    pinned: '2-1',
    floor: '2-1',
    'libc++': '1-1',
  });
  expect(steps.all.changes.left).toEqual({ old: null, new: '1-1' });
  expect(steps['left-over'].changes).toEqual({ 'left-over': { old: '1-1 (configuration)', new: null } });
  expect(stage.host.sh('cat /etc/colour')).toBe('dark  red # not a comment\n');
  expect(JSON.stringify(report)).not.toContain('hunter2');
  expect((await stage.apply(states)).notOk).toEqual([]);
});

test('a package that is half-configured is not installed, and the message names the remedy', async () => {
  for (const attempt of ['first', 'again']) {
    const { steps } = await stage.apply('halfway: pkg.installed');
    expect(steps.halfway.status, attempt).toBe('failed');
    expect(steps.halfway.comment).toMatch(/half-configured; run "dpkg --configure -a".*no database yet/s);
  }
  stage.host.sh('touch /run/mended');
  expect((await stage.apply('halfway: pkg.installed')).statuses.halfway).toBe('changed');
});

test('a dead repository does not stop an install, but "nothing is newer" is not claimed', async () => {
  stage.host.write('/etc/apt/sources.list.d/dead.list', 'deb [trusted=yes] copy:/srv/dead ./\n');
  const { steps, refreshes } = await stage.apply('spare: pkg.installed\npinned: pkg.latest');
  expect(steps.spare).toMatchObject({ status: 'changed', comment: expect.stringContaining('/srv/dead') });
  expect(steps.pinned).toMatchObject({
    status: 'failed',
    comment: expect.stringContaining('could not be refreshed'),
  });
  expect(refreshes).toBe(1);
});

test('a login that is not root can check, and is told how to change', async () => {
  const { steps } = await sceneOn(stage.host, { user: 'plain' }).apply(
    'left: pkg.installed\nleft-over: pkg.installed',
  );
  expect(steps.left.status).toBe('ok');
  expect(steps['left-over'].comment).toBe('Only root can run apt. Set "sudo: true" for this host.');
});

test('a guarded step on a system whose manager tssh lacks fails at its turn, and names the manager', async () => {
  const host = await startHost('busybox');
  host.write('/etc/os-release', 'NAME=Gentoo\nID=gentoo\n');
  const { steps } = await sceneOn(host).apply("curl: { pkg.installed: { onlyif: 'true' } }");
  expect(steps.curl).toMatchObject({
    status: 'failed',
    comment: expect.stringContaining('with Portage'),
  });
});
