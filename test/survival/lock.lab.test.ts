import { beforeAll, expect, test } from 'vitest';
import { startHost, startRelay } from '../lab/index.js';
import { counted, file, paused, remains, run, stageOn } from './stage.js';

let host, stage, other;
beforeAll(async () => {
  host = await startHost('debian');
  [stage, other] = [stageOn(host), stageOn(host)];
});

test('a second run is locked and names the lock owner, or waits; a dry run and "run" go on', async () => {
  const first = stage.start({ slow: run(paused('a')) });
  await stage.appears('/srv/a.count');
  const { code, report } = await other.apply({ next: run(counted('a2')) });
  expect([code, report.status, report.error.code]).toEqual([3, 'locked', 'locked']);
  expect(report.error.message).toContain(`(pid ${first.pid})`);
  expect((await other.json('plan', 'web1')).report.notices).toEqual([
    expect.stringContaining(`pid ${first.pid}`),
  ]);
  expect((await other.project.tssh(['run', 'web1', '--', 'true'])).code).toBe(0);

  const waiting = other.project.spawn(['apply', 'web1', '--lock-wait', '2m']);
  await waiting.waitFor(/for the lock of job/);
  expect(stage.count('a2')).toBe(0);
  stage.go('a');
  expect([(await first.done).code, (await waiting.done).code, stage.count('a2')]).toEqual([0, 0, 1]);
});

test('of many runs that start together, one works at a time', async () => {
  const states = { alone: run(`mkdir /srv/inside && sleep 0.2 && rmdir /srv/inside && ${counted('many')}`) };
  const runs = Array.from({ length: 5 }, () => stageOn(host).start(states, '--lock-wait', '2m'));
  expect(await Promise.all(runs.map(async ({ done }) => (await done).code))).toEqual([0, 0, 0, 0, 0]);
  expect(stage.count('many')).toBe(5);
});

test('a run does not lock itself out of a machine that it has under two names', async () => {
  const { project } = stageOn(host);
  project.writeInventory({ web1: host, web2: host });
  const meet = `${counted('twin')}; until [ $(wc -l </srv/twin.count) = 2 ]; do sleep 0.1; done`;
  project.write('states/main.yaml', JSON.stringify({ meet: run(meet, { timeout: '30s' }) }));
  expect([(await project.tssh(['apply', '*'])).code, stage.count('twin')]).toEqual([0, 2]);
});

test('a daemon that a step starts does not keep the lock', async () => {
  await stage.apply({ daemon: run('tail -f /dev/null & echo $! >/srv/daemon') });
  expect((await other.apply({})).code).toBe(0);
  host.sh('kill $(cat /srv/daemon)');
});

test('unlock names the lock owner, whose run stops and whose command finishes', async () => {
  const first = stage.start({ slow: run(`${paused('u')}; touch /srv/u.done`), next: run(counted('u2')) });
  await stage.appears('/srv/u.count');
  expect((await other.json('unlock', 'web1')).report.comment).toContain(`pid ${first.pid}`);
  const { report, statuses } = await first.result();
  expect([report.status, statuses]).toEqual(['locked', { slow: 'failed', next: 'skipped' }]);
  expect((await other.apply({})).code).toBe(0);
  stage.go('u');
  await stage.appears('/srv/u.done');
  await expect.poll(async () => (await other.apply({}), remains(host))).toBe('');
  expect((await other.json('unlock', 'web1')).report).toMatchObject({
    status: 'ok',
    comment: 'it was not locked',
  });
});

test('a run that comes back after another has had the host does nothing again', async () => {
  const relay = await startRelay(host);
  const behind = stageOn(host, {}, relay);
  const first = behind.start({ slow: run(paused('o')), next: run(counted('o2')) });
  await stage.appears('/srv/o.count');
  first.kill('SIGSTOP');
  relay.cut();
  stage.go('o');
  expect((await other.apply({}, '--lock-wait', '60s')).code).toBe(0);
  first.kill('SIGCONT');
  expect((await first.result()).report.status).toBe('locked');
  expect([stage.count('o'), stage.count('o2')]).toEqual([1, 0]);
});

test('a hold keeps applies off, with who and why, until it is released or over', async () => {
  const reason = `disk 'full' $(touch /srv/run)\nsecond line`;
  const states = { '/srv/held': file('x') };
  expect((await stage.json('hold', 'web1', '--reason', reason)).code).toBe(0);
  const { code, report } = await stage.apply(states, '--lock-wait', '1h');
  expect([code, report.status, report.error.code]).toEqual([3, 'locked', 'held']);
  expect(report.error.message).toMatch(/held by \S+@\S+ since/);
  expect(report.error.message).toContain(reason);
  expect((await stage.json('plan', 'web1')).report.notices).toEqual([expect.stringContaining(reason)]);
  expect((await stage.json('release', 'web1')).report.comment).toContain(reason);
  expect((await stage.apply(states)).report.status).toBe('changed');

  await stage.json('hold', 'web1', '--reason', 'brief', '--for', '1s');
  await expect.poll(async () => (await stage.apply(states)).report.status).toBe('ok');
  expect(host.trySh('test -e /srv/run').code).toBe(1);
});

test.each([
  ['2', 'has format 2'],
  ['junk', 'is damaged'],
])('a state folder of format %s is refused and left as it is', async (format, message) => {
  const folder = `/srv/state-${format}`;
  host.write(`${folder}/format`, `${format}\n`);
  const { code, report } = await stageOn(host, { state_dir: folder }).apply({ never: run(counted('never')) });
  expect([code, report.error.message]).toEqual([1, expect.stringContaining(message)]);
  expect([host.sh(`cd ${folder}; ls; cat format`), stage.count('never')]).toEqual([`format\n${format}\n`, 0]);
});

test('a dry run makes no state folder, and a full disk does not keep a file from being removed', async () => {
  host.sh('mkdir /srv/small && mount -t tmpfs -o size=64k tmpfs /srv/small');
  const small = stageOn(host, { state_dir: '/srv/small/state' });
  const states = { '/srv/small/filler': 'file.absent' };
  host.trySh('cat /dev/zero >/srv/small/filler');
  await small.apply(states, '--dry-run');
  expect(host.sh('ls /srv/small')).toBe('filler\n');
  expect((await small.apply(states)).report.status).toBe('changed');
  expect((await small.apply(states)).report.status).toBe('ok');
});
