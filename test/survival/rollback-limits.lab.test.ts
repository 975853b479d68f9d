import { beforeAll, expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { file, stageOn } from './stage.js';

let host;
beforeAll(async () => {
  host = await startHost('debian');
});

test('a moved file goes back, unless it has changed since or is the only copy', async () => {
  host.sh('mkdir /srv/m; cd /srv/m; echo 1 >plain; echo 1 >edited; head -c 17000000 /dev/zero >large');
  const { apply, json } = stageOn(host);
  const moves = ['plain', 'edited', 'large'].map((name) => [
    `/srv/m/${name}.new`,
    { 'file.rename': { source: `/srv/m/${name}` } },
  ]);
  await apply(Object.fromEntries(moves));
  host.sh('echo 2 >/srv/m/edited.new');
  const { steps } = await json('rollback');
  expect(steps['/srv/m/edited.new'].comment).toContain('changed since');
  expect(steps['/srv/m/large.new'].comment).toContain('no other copy');
  expect(host.sh('ls /srv/m')).toBe('edited\nedited.new\nlarge.new\nplain\n');
  await json('rollback', '--force');
  expect(host.sh('ls /srv/m')).toBe('edited\nlarge.new\nplain\n');
});

test("a delegated step's copy is not mixed up with those of that host's own run", async () => {
  host.sh('echo own >/srv/own; echo lent >/srv/lent');
  const { project } = stageOn(host);
  project.writeInventory({ web1: host, web2: host });
  project.write('states/top.yaml', 'web1: [main]\nweb2: [lent]\n');
  project.write('states/main.yaml', JSON.stringify({ '/srv/own': file('x') }));
  project.write('states/lent.yaml', JSON.stringify({ '/srv/lent': file('y', { delegate: 'web1' }) }));
  expect([(await project.tssh(['apply', '*'])).code, host.sh('cat /srv/own /srv/lent')]).toEqual([
    0,
    'x\ny\n',
  ]);
  await project.tssh(['rollback']);
  expect(host.sh('cat /srv/own /srv/lent')).toBe('own\nlent\n');
});

test('it names as beyond undoing only what it leaves', async () => {
  const { apply, json } = stageOn(host);
  host.sh('touch /srv/times; echo "a: b" >/etc/aliases');
  const applied = await apply({
    '/srv/touched': 'file.touch',
    '/srv/times': 'file.touch',
    postmaster: { 'alias.present': { target: 'root' } },
    '/srv/mounted': { 'mount.mounted': { device: 'tmpfs', fstype: 'tmpfs', mkmnt: true } },
  });
  expect(applied.code).toBe(0);
  const { report } = await json('rollback');
  expect(report.notices.map((notice) => notice.split(':')[0])).toEqual([
    'Cannot undo /srv/times (file.touch)',
    'Cannot undo /srv/mounted (mount.mounted), apart from its files',
  ]);
  expect(host.sh('cat /etc/aliases; test ! -e /srv/touched; ! grep -s mounted /etc/fstab')).toBe('a: b\n');
});

test('a rollback can be rolled back, and a damaged log is named and left as it is', async () => {
  host.sh('mkdir /srv/r; echo old >/srv/r/conf');
  const { apply, json, project } = stageOn(host, { state_dir: '/srv/state' });
  await apply({ '/srv/r/conf': file('new'), '/srv/r/made': file('made') });
  const { job } = (await project.tssh(['rollback', '--json'])).json;
  expect(host.sh('cat /srv/r/*')).toBe('old\n');
  expect([(await json('rollback', job)).code, host.sh('cat /srv/r/*')]).toEqual([0, 'new\nmade\n']);

  host.sh(`sed -i '1s/{/x/' /srv/state/undo/*/log`);
  const logs = host.sh('cat /srv/state/undo/*/log');
  const { code, report } = await json('rollback');
  expect([code, report.error.message]).toEqual([1, expect.stringContaining('log is damaged at line 1')]);
  expect(host.sh('cat /srv/r/* /srv/state/undo/*/log')).toBe(`new\nmade\n${logs}`);
});

test('old backups are pruned, but not across a mount', async () => {
  const { apply } = stageOn(host, { state_dir: '/srv/aged' });
  host.sh(`mkdir -m 700 /srv/aged; mkdir -p /srv/bound /srv/aged/undo/1.a/in /srv/aged/undo/2.a; touch /srv/bound/f
    mount --bind /srv/bound /srv/aged/undo/1.a/in; touch -d 2001-01-01 /srv/aged/undo/*`);
  expect((await apply({ '/srv/aging': file('new') })).code).toBe(0);
  await expect.poll(() => host.sh('ls /srv/aged/undo')).not.toContain('2.a');
  expect(host.sh('ls /srv/bound')).toBe('f\n');
});
