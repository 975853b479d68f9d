import { expect, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { counted, file, run, stageOn } from './stage.js';

const [debian, busybox] = await Promise.all([startHost('debian'), startHost('busybox')]);

/** The living processes whose command line matches. Each test sleeps for its own number of seconds. */
const living = (host, pattern: string) =>
  host
    .sh(`for each in /proc/[0-9]*/cmdline; do tr '\\0' ' ' <$each; echo; done 2>/dev/null`)
    .split('\n')
    .filter((line) => new RegExp(`^${pattern}`).test(line));

test.concurrent.for([
  ['debian', debian],
  ['busybox', busybox],
])('on %s, a timeout bounds the whole step and ends what it started', async ([, host]) => {
  host.sh('mkdir -p /srv');
  const timeout = '1s';
  const stage = stageOn(host);
  const { steps, statuses } = await stage.apply({
    daemon: run('(setsid sleep 701 &); env -i setsid sleep 702 & sleep 703', { timeout }),
    guards: run('true', { onlyif: ['sleep 0.6', 'sleep 0.6', 'sleep 0.6'], timeout }),
    checked: run('true', { check_cmd: ['sleep 704 & sleep 705'], timeout: '2s' }),
    '/srv/child': file('x', { check_cmd: 'sleep 706 & true', timeout: '1m' }),
    '/srv/untimed': file('x', { check_cmd: 'sleep 80 & true' }),
    '/srv/hangs': file('x', { check_cmd: 'sleep 707 & sleep 708; true', timeout }),
    retried: run(`${counted('retried')}; sleep 709`, { retry: { attempts: 2, interval: 0 }, timeout: '3s' }),
    later: run('true'),
  });
  expect(steps.daemon.comment).toMatch(/^timed out after .* s, and was ended/);
  expect(steps.guards.comment).toBe('A guard timed out, and was ended.');
  expect(steps.checked.comment).toMatch(/^check_cmd timed out, and was ended/);
  expect(steps['/srv/hangs'].comment).toContain('It timed out, and was ended.');
  expect(steps.retried.comment).toMatch(/^on try 2 of 2: timed out/);
  expect(stage.count('retried')).toBe(2);
  expect(statuses).toMatchObject({ '/srv/child': 'changed', '/srv/untimed': 'changed', later: 'changed' });
  expect(living(host, 'sleep 70')).toEqual([]);
});

test("a login that is not root ends its runas user's processes, and names those that it cannot end", async () => {
  const stage = stageOn(debian, debian.settings('deploy'));
  const [runas, timeout] = ['plain', '2s'];
  const { steps } = await stage.apply({
    command: run('sleep 711 & sleep 712', { runas, timeout }),
    guard: run('true', { unless: 'sleep 713 & sleep 714', runas, timeout }),
    root: run(`sudo sh -c 'sleep 721 &'; sleep 715`, { timeout }),
  });
  expect(steps.command.comment).toMatch(/^timed out after .* s, and was ended/);
  expect(steps.guard.comment).toBe('A guard timed out, and was ended.');
  expect(living(debian, 'sleep 71')).toEqual([]);
  const [survivor] = debian.sh("pgrep -fx 'sleep 721'").split('\n');
  expect(steps.root.comment).toMatch(new RegExp(`these processes could not be ended:.* ${survivor}\\b`));
});

test.for([[[]], [['--dry-run']]])('a read that stalls fails its own step alone, with %j', async ([flags]) => {
  const host = await startHost('debian');
  // Hashing this sparse file would take hours.
  host.sh('mkdir /srv/big && mount -t tmpfs none /srv/big && truncate -s 8T /srv/big/file');
  const { steps, statuses } = await stageOn(host).apply(
    { '/srv/before': file('x'), '/srv/big/file': file('x', { timeout: '1s' }), '/srv/after': file('x') },
    ...flags,
  );
  expect(statuses).toEqual({ '/srv/before': 'changed', '/srv/big/file': 'failed', '/srv/after': 'changed' });
  expect(steps['/srv/big/file'].comment).toMatch(/^timed out while waiting for the host/);
  await expect.poll(() => living(host, 'sha256sum')).toEqual([]);
});

test('a plan with a guard whose runas user is missing ends with host-finished, and does not reconnect', async () => {
  const { project } = stageOn(debian);
  project.write('states/main.yaml', JSON.stringify({ late: run('true', { unless: 'false', runas: 'new' }) }));
  const { stdout } = await project.tssh(['plan', 'web1', '--events', '-']);
  const types = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line).type);
  expect(types.slice(-3)).toEqual(['step-finished', 'host-finished', 'run-finished']);
  expect(types).not.toContain('host-activity');
});
