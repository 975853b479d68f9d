import { beforeAll, describe, expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { counted, file, paused, run, stageOn, treeOf } from './stage.js';

describe.each(['debian', 'busybox'])('rollback on %s', (kind) => {
  let host;
  beforeAll(async () => {
    host = await startHost(kind);
    host.sh('mkdir -p /srv');
  });
  const snapshot = (folder: string) => treeOf(host, folder);

  test('puts back every kind of change, restarts watchers, and lists what it cannot undo', async () => {
    host.sh(`mkdir -p /srv/w/tree/deep; cd /srv/w; printf 'a=1\\0\\377' >conf; chown plain conf; chmod 4750 conf
      echo k=1 >"it's \\$(odd)"; echo 1 >modes; echo 1 >gone; echo 1 >tree/deep/f; ln -s one link; echo 1 >hard; ln hard twin`);
    const before = snapshot('/srv/w');
    const { apply, json, count } = stageOn(host);
    const applied = await apply({
      '/srv/w/conf': file('new', { user: 'root', mode: '600' }),
      "/srv/w/it's $(odd)": { 'file.replace': { pattern: 'k=1', repl: 'k=2', backup: '.bak' } },
      twice: { 'file.append': { name: "/srv/w/it's $(odd)", text: 'more' } },
      '/srv/w/modes': { 'file.managed': { mode: '600', replace: false } },
      '/srv/w/gone': 'file.absent',
      '/srv/w/tree': 'file.absent',
      '/srv/w/link': { 'file.symlink': { target: 'two' } },
      '/srv/w/hard': file('2'),
      '/srv/w/made/below/file': file('x', { makedirs: true }),
      migrate: run('true'),
      restart: { 'cmd.wait': { name: counted('restart'), watch: ['/srv/w/conf'] } },
      chained: run(counted('chained'), { onchanges: ['restart'] }),
    });
    expect(applied.code).toBe(0);
    const changed = snapshot('/srv/w');

    const planned = await json('rollback', '--dry-run');
    expect([planned.statuses.restart, snapshot('/srv/w'), count('restart')]).toEqual(['changed', changed, 1]);
    await json('hold', 'web1', '--reason', 'incident');
    const { code, report } = await json('rollback');
    await json('release', 'web1');
    expect([code, snapshot('/srv/w'), count('restart'), count('chained')]).toEqual([0, before, 2, 2]);
    expect(report.notices).toContainEqual(expect.stringContaining('Cannot undo migrate (cmd.run)'));
    expect(report.notices.filter((notice) => /restart|chained/.test(notice))).toEqual([
      expect.stringMatching(/^restart \(cmd.wait\) reacts again/),
      expect.stringMatching(/^chained \(cmd.run\) reacts again/),
    ]);
    expect([(await json('rollback')).report.status, count('restart')]).toEqual(['ok', 2]);
    expect(host.sh('stat -c %a /var/lib/tssh/undo /var/lib/tssh')).toBe('700\n700\n');
  });

  test('leaves alone what has changed since, unless forced, and never what others put in a directory', async () => {
    host.write('/srv/since', 'old');
    const { apply, json, project } = stageOn(host);
    await apply({ '/srv/since': file('new'), '/srv/data': 'file.directory' });
    host.sh('echo theirs >/srv/since; touch /srv/data/theirs');
    project.write('states/main.yaml', 'broken: [');
    const { code, steps, report } = await json('rollback');
    expect([code, steps['/srv/since'].comment]).toEqual([1, expect.stringContaining('--force')]);
    expect(report.notices).toEqual([expect.stringContaining('made /srv/data, but it stays')]);
    expect(host.sh('cat /srv/since')).toBe('theirs\n');
    expect((await json('rollback', '--force')).code).toBe(0);
    expect(host.sh('cat /srv/since; ls /srv/data')).toBe('oldtheirs\n');
  });

  test('undoes a run that was killed', async () => {
    const { start, appears, go, json } = stageOn(host);
    const killed = start({ '/srv/killed': file('x'), slow: run(paused('k')) });
    await appears('/srv/k.count');
    killed.kill('SIGKILL');
    go('k');
    await killed.done;
    expect((await json('rollback', '--lock-wait', '60s')).statuses).toEqual({ '/srv/killed': 'changed' });
    expect(host.trySh('test -e /srv/killed').code).toBe(1);
  });

  test('says what was too large to keep, and what has been pruned', async () => {
    host.sh('head -c 17000000 /dev/zero >/srv/large');
    host.sh(
      'mkdir -p /var/lib/tssh/undo; cd /var/lib/tssh/undo; for n in $(seq 10 40); do mkdir 20000101-0000$n-0000.0; done',
    );
    const { apply, json } = stageOn(host);
    const { notices } = (await apply({ '/srv/large': file('x') })).report;
    expect(notices).toEqual([expect.stringMatching(/^No backup of .srv.large.*too large/)]);
    expect(host.sh('ls /var/lib/tssh/undo | wc -l').trim()).toBe('20');
    expect((await json('rollback')).steps['/srv/large'].comment).toContain('too large');
    host.sh('rm -r /var/lib/tssh/undo');
    expect((await json('rollback')).report.error.code).toBe('nothing-kept');
  });
});
