import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { startHost } from '../lab/index.js';
import { sceneOn } from './scene.js';

let apply;
let host;
beforeAll(async () => ({ apply } = sceneOn((host = await startHost('debian')))));

const KINDS = [
  (path) => `${path}: { file.managed: { contents: ${path}, mode: 640, user: deploy, makedirs: true } }`,
  (path) => `${path}: { file.directory: { group: plain, makedirs: true } }`,
  (path) => `${path}: { file.symlink: { target: elsewhere, makedirs: true } }`,
  (path) => `${path}: file.absent`,
  (path) => `${path}: { cmd.run: { name: 'false', creates: /etc/passwd } }`,
];
const stepsUnder = (folder: string, count: number, kinds = KINDS) =>
  Array.from({ length: count }, (_, index) => kinds[index % kinds.length](`${folder}/${index}`)).join('\n');

test('a host that is already right takes the same round trips for 5 steps as for 500', async () => {
  const roundTrips = [];
  for (const count of [5, 500]) {
    const states = stepsUnder(`/srv/of-${count}`, count);
    expect((await apply(states)).report.status).toBe('changed');
    const { report } = await apply(states);
    expect(report.status).toBe('ok');
    expect(report.steps).toHaveLength(count);
    roundTrips.push(report.roundTrips);
  }
  expect(roundTrips).toEqual([2, 2]);
});

test('changes to separate files, and their checks afterwards, share one round trip', async () => {
  const { report } = await apply(stepsUnder('/srv', 20, [KINDS[0]]));
  expect(report.status).toBe('changed');
  // The greeting, the first check, and seeing the session closed.
  expect(report.roundTrips).toBe(3 + 1);
});

test('commands between file steps cost a bounded number each', async () => {
  const kinds = [KINDS[3], (path) => `${path}: { cmd.run: { name: 'true' } }`];
  const { report } = await apply(stepsUnder('/srv/mixed', 60, kinds));
  expect(report.roundTrips).toBeLessThanOrEqual(2 + 60);
});

test('a command is not held up by reads for the steps after it', async () => {
  const commands = stepsUnder('/srv/row', 6, [(path) => `${path}: { cmd.run: { name: 'true' } }`]);
  const { report } = await apply(`${commands}\n/srv/none: file.absent`);
  // The greeting, the last step's check, and seeing the session closed.
  expect(report.roundTrips).toBe(6 + 3);
});

test('edits and users are checked in one request, and a file too long for that in two', async () => {
  host.sh('echo a >/srv/short; seq 20000 >/srv/long');
  const states = '/srv/short: { file.append: { text: a } }\nplain: user.present\n';
  const short = (await apply(states)).report;
  const long = (await apply(`${states}/srv/long: { file.append: { text: '20000' } }`)).report;
  expect([short.status, short.roundTrips, long.status, long.roundTrips]).toEqual(['ok', 2, 'ok', 3]);
});

test('neighbouring guards share a request, and each runs once, after all changes before it', async () => {
  const guarded = (id: string, file: string, more = '') =>
    `${id}: { cmd.run: { name: 'echo ${id} >>/srv/log; touch /srv/${file}', ` +
    `unless: ['echo ${id}? >>/srv/log', 'test -e /srv/${file}'], ${more} } }\n`;
  const states =
    guarded('a', 'short') +
    guarded('b', 'made') +
    guarded('c', 'made', 'require: [b]') +
    guarded('d', 'made');
  const run = async (...flags: string[]) => {
    host.sh('rm -f /srv/log; touch /srv/short');
    const { statuses, report } = await apply(states, ...flags);
    return [Object.values(statuses).join(' '), host.sh('xargs </srv/log').trim(), report.roundTrips];
  };
  expect(await run()).toEqual(['ok changed ok ok', 'a? b? b c? d?', 5]);
  expect(await run()).toEqual(['ok ok ok ok', 'a? b? c? d?', 2]);
  expect(await run('--dry-run')).toEqual(['ok ok ok ok', 'a? b? c? d?', 2]);

  const { statuses } = await apply(
    guarded('a', 'made') +
      guarded('b', 'made') +
      guarded('c', 'made', 'cwd: /none') +
      guarded('d', 'made', 'require: [c]'),
  );
  expect(statuses).toEqual({ a: 'ok', b: 'ok', c: 'failed', d: 'skipped' });
});

test('a guard waits for the end of a revert timer that is due before its step', async () => {
  const unless = `unless: 'cat /var/lib/tssh/sessions/*.d/g*.status | grep -c confirmed >>/srv/timers; true'`;
  await apply(`risky: { file.managed: { name: /srv/risky, contents: a, revert_unless_reachable: 30s } }
a: { service.running: { ${unless}, require: [risky] } }
b: { cmd.run: { name: 'false', ${unless} } }`);
  expect(host.sh('xargs </srv/timers')).toBe('0 1\n');
});

test('a step sees an account that an earlier step wrote to a file of any name', async () => {
  host.sh('mv /etc/group /srv/teams; ln -s /srv/teams /etc/group');
  onTestFinished(() => void host.sh('mv /srv/teams /etc/group'));
  const { statuses } = await apply(`/etc/group: { file.append: { text: 'late:x:4321:' } }
/srv/late: { file.managed: { contents: a, group: late } }`);
  expect(Object.values(statuses)).toEqual(['changed', 'changed']);

  await apply(`/etc/group: { file.replace: { pattern: ':4321:', repl: ':4322:' } }
/srv/late: { file.managed: { contents: a, group: late } }`);
  expect(host.sh('stat -c %g /srv/late')).toBe('4322\n');
});
