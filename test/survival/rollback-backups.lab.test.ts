// A rollback either restores the files exactly, or names what it could not.
import { beforeAll, describe, expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { file, stageOn, treeOf } from './stage.js';

const move = (source: string, more = {}) => ({ 'file.rename': { source, ...more } });
const failures = ({ report }) =>
  Object.fromEntries(
    report.steps.filter(({ status }) => status === 'failed').map(({ id, comment }) => [id, comment]),
  );

describe.each(['debian', 'busybox'])('on %s', (kind) => {
  let host;
  beforeAll(async () => {
    host = await startHost(kind);
    host.sh('mkdir -p /srv');
  });
  const snapshot = (folder: string) => treeOf(host, folder);

  test('moves and changes of type are undone, once', async () => {
    host.sh(`mkdir /srv/t; cd /srv/t; for d in over current next aside gone linked real redone; do
        mkdir -p $d/sub; echo $d >$d/sub/f; done
      echo file >target; echo file >todir; ln -s real tolink; ln -s nowhere tofile; mkfifo pipe; chmod 2750 gone
      head -c 17000000 /dev/zero >next/large`);
    const before = snapshot('/srv/t');
    const { apply, json } = stageOn(host);
    const applied = await apply({
      '/srv/t/target': move('/srv/t/over', { force: true }),
      '/srv/t/current/sub/f': file('before the move'),
      '/srv/t/previous': move('/srv/t/current'),
      '/srv/t/current': move('/srv/t/next'),
      moved: file('after the move', { name: '/srv/t/current/sub/f' }),
      '/srv/t/aside': { 'file.symlink': { target: 'real', backupname: 'aside.old' } },
      '/srv/t/linked': { 'file.symlink': { target: 'real', force: true } },
      '/srv/t/todir': { 'file.directory': { force: true } },
      unlink: { 'file.absent': { name: '/srv/t/tolink' } },
      '/srv/t/tolink/sub/f': file('not the real one', { makedirs: true }),
      '/srv/t/tofile': 'file.absent',
      '/srv/t/pipe': 'file.absent',
      mode: { 'file.directory': { name: '/srv/t/gone', mode: '700' } },
      '/srv/t/gone/sub/f': file('changed, then removed'),
      '/srv/t/gone': 'file.absent',
      '/srv/t/redone/sub/f': file('first'),
      '/srv/t/redone': 'file.absent',
      again: file('second', { name: '/srv/t/redone/sub/f', makedirs: true }),
    });
    // These steps conflict on purpose. No notice may be about a missing backup.
    const notices = applied.report.notices.filter((notice) => !/ conflicts with | undid /.test(notice));
    expect([applied.code, notices]).toEqual([0, []]);
    const changed = snapshot('/srv/t');
    expect(failures(await json('rollback', '--dry-run'))).toEqual({});
    const undone = await json('rollback');
    expect([failures(undone), undone.code, snapshot('/srv/t')]).toEqual([{}, 0, before]);
    const again = await json('rollback', '--force');
    expect([failures(again), again.report.status, snapshot('/srv/t')]).toEqual([{}, 'ok', before]);
    expect(changed).not.toBe(before);
  });

  test('a damaged backup fails its step, even with --force, and the others are put back', async () => {
    host.sh(`mkdir -p /srv/d/tree /srv/d/thinned; cd /srv/d; echo one-cut >cut; echo one-flipped >flipped
      echo one-moved >moved; echo one-tree >tree/f; echo one-thinned >thinned/f; echo fine >fine
      touch -d 2020-01-01 cut fine`);
    const { apply, json } = stageOn(host, { state_dir: '/srv/d.state' });
    await apply({
      '/srv/d/cut': file('new'),
      '/srv/d/flipped': file('new'),
      '/srv/d/fine': file('new'),
      '/srv/d/there': move('/srv/d/moved'),
      '/srv/d/tree': 'file.absent',
      '/srv/d/thinned': 'file.absent',
    });
    host.sh(`cd /srv/d.state/undo; rm $(grep -rl one-thinned .); echo two-flipped >$(grep -rl one-flipped .)
      for copy in $(grep -rl -e one-cut -e one-moved -e one-tree .); do printf one >$copy; done`);
    const undone = await json('rollback', '--force');
    expect(failures(undone)).toEqual({
      '/srv/d/cut': expect.stringContaining('damaged: it has 3 bytes instead of 8'),
      '/srv/d/flipped': expect.stringContaining('damaged'),
      '/srv/d/moved': expect.stringContaining('damaged'),
      '/srv/d/there': expect.stringContaining('no other copy'),
      '/srv/d/tree': expect.stringContaining('damaged'),
      '/srv/d/thinned': expect.stringContaining('damaged'),
    });
    expect([undone.code, host.sh('cd /srv/d; grep . *')]).toEqual([
      1,
      'cut:new\nfine:fine\nflipped:new\nthere:one-moved\n',
    ]);
  });

  test('with a full state disk the apply warns, and the rollback names each file', async () => {
    host.sh('mkdir -p /srv/f /srv/small; mount -t tmpfs -o size=256k none /srv/small; echo old >/srv/f/conf');
    const { apply, json } = stageOn(host, { state_dir: '/srv/small/state' });
    await apply({ '/srv/f/first': file('x') });
    host.trySh('cat /dev/zero >/srv/small/filler');
    const paths = ['conf', 'a', 'b', 'c'].map((name) => `/srv/f/${name}`);
    const applied = await apply(Object.fromEntries(paths.map((path) => [path, file('new')])));
    expect([applied.code, applied.report.notices]).toEqual([
      0,
      paths.map((path) => expect.stringMatching(`^No backup of ${path},.*disk is full`)),
    ]);
    host.sh('rm /srv/small/filler');
    const undone = await json('rollback');
    expect([undone.code, Object.keys(failures(undone))]).toEqual([1, paths]);
    expect(host.sh('cat /srv/f/conf /srv/f/first')).toBe('new\nx\n');
  });

  test('a removal that failed part of the way is the job to undo, and is undone', async () => {
    host.sh(`mkdir -p /srv/p/tree/stuck /srv/p/tree/sub; cd /srv/p; echo 1 >tree/f; echo 2 >tree/sub/f
      echo 3 >tree/stuck/f; ln -s f tree/link; chown -hR plain:plain /srv/p; chmod 555 tree/stuck`);
    const { apply, json } = stageOn(host, host.settings('plain'));
    await apply({ '/srv/p/earlier': file('x') });
    const before = snapshot('/srv/p');
    expect((await apply({ '/srv/p/tree': 'file.absent' })).code).toBe(1);
    expect(host.sh('ls /srv/p/tree')).toBe('stuck\n');
    const undone = await json('rollback');
    expect([failures(undone), undone.code, snapshot('/srv/p')]).toEqual([{}, 0, before]);
  });
});
