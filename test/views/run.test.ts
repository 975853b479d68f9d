import { expect, test } from 'vitest';
import type { RunEvent } from '../../src/engine/events/events.js';
import { plainView } from '../../src/views/run/plain.js';
import { summaryLines, type SummaryOptions } from '../../src/views/run/summary.js';
import type { Line } from '../../src/views/text/line.js';
import {
  ACTS_ON_TERMINAL,
  ended,
  finished,
  HOSTILE,
  reportOf,
  started,
  step,
  textOf,
  working,
} from './events.js';

const summary = (events: RunEvent[], options?: SummaryOptions) =>
  textOf(summaryLines(reportOf(events), options));

function plain(events: RunEvent[]) {
  const lines: Line[] = [];
  const view = plainView({ print: (more) => lines.push(...more) });
  for (const event of events) view.onEvent(event);
  return textOf(lines);
}

const motd = step('/etc/motd', {
  status: 'changed',
  comment: 'wrote 3 bytes',
  changes: { mode: { old: null, new: '0644' }, diff: '@@ -1 +1 @@\n-hi\r\n+hi\n' },
  operations: ['write /etc/motd'],
});
const migrate = step('migrate', {
  function: 'cmd.run',
  name: 'bin/migrate\nbin/seed',
  status: 'failed',
  comment: 'exit status 3',
  changes: { retcode: 3, stdout: '', stderr: 'no database\n' },
});
const changed = (host: string) => [...working(host, [step('a'), motd]), finished(host, 'changed')];
const mixed = [
  started(['db1', 'web01', 'web02', 'web03', 'mail', 'old']),
  ...working('db1', [migrate, step('b', { status: 'skipped', comment: 'migrate failed' })]),
  finished('db1', 'failed'),
  ...['web01', 'web02', 'web03'].flatMap(changed),
  ...working('mail', [step('a')]),
  finished('mail', 'ok'),
  finished('old', 'unreachable', 'Connection refused.\nIs sshd running?'),
  ended,
];

test('the summary groups equal hosts and ends with the worst', () => {
  expect(summary(mixed)).toMatchInlineSnapshot(`
    "✓ mail  ok · 1 step already right

    ~ web[01:03]  changed · 2 steps: 1 changed, 1 ok
      ~ file.managed /etc/motd · wrote 3 bytes

    ! old  unreachable
      │ Connection refused.
      │ Is sshd running?

    ✗ db1  failed · 2 steps: 1 failed, 1 skipped
      ✗ cmd.run migrate · failed: exit status 3
          name: bin/migrate …
          stderr:
          │ no database
      - file.managed b · skipped: migrate failed

    6 hosts: 1 failed, 1 unreachable, 3 changed, 1 ok · 1.2s"
  `);
});

test('hosts whose diffs differ are grouped only while the diffs are not shown', () => {
  const other = { ...motd, changes: { diff: '@@ -1 +1 @@\n-ho\n+hi\n' } };
  const events = [
    started(['a', 'b']),
    ...changed('a'),
    ...working('b', [step('a'), other]),
    finished('b', 'changed'),
  ];
  expect(summary(events)).toContain('~ a, b  changed');
  expect(summary(events, { diff: true })).toMatch(/^~ a {2}changed[^]*-hi[^]*^~ b {2}changed[^]*-ho/m);
});

test('a plan shows values, diffs and operations, and claims no change', () => {
  const service = step('nginx', { function: 'service.running', status: 'changed', uncertain: true });
  const events = [
    started(['web1'], true),
    ...working('web1', [motd, service]),
    finished('web1', 'changed'),
    ended,
  ];
  expect(summary(events, { diff: true, operations: true })).toMatchInlineSnapshot(`
    "~ web1  would change · 2 steps: 2 would change
      ~ file.managed /etc/motd · wrote 3 bytes
          mode: (none) → 0644
          │ @@ -1 +1 @@
          │ -hi\\r
          │ +hi
          → write /etc/motd
      ~ service.running nginx · may change

    1 host: 1 would change · 1.2s · dry run, nothing was changed"
  `);
});

test('quiet says nothing of hosts that were right', () => {
  const right = [started(['a']), ...working('a', [step('x')]), finished('a', 'ok'), ended];
  expect(summary(right, { quiet: true })).toBe('');
  expect(summary(mixed, { quiet: true })).not.toContain('mail');
  expect(summary(mixed, { quiet: true })).toMatch(/\/etc\/motd[^]*migrate/);
});

test('long output and long lists of skipped steps are cut, and say so', () => {
  const stderr = Array.from({ length: 100 }, (_, i) => `line ${i + 1}`).join('\n');
  const skipped = Array.from({ length: 30 }, (_, i) => step(`s${i}`, { status: 'skipped' }));
  const steps = [{ ...migrate, changes: { stderr } }, ...skipped];
  const text = summary([started(['a']), ...working('a', steps), finished('a', 'failed')]);
  expect(text).toMatch(/80 earlier lines.*\n +│ line 81\n[^]*line 100\n/);
  expect(text).toContain('and 25 more steps skipped');
});

test('plain lines follow the events', () => {
  const events: RunEvent[] = [started(['db1', 'web01']), ...changed('web01'), { type: 'run-stopping' }];
  expect(plain([...events, ...working('db1', [migrate]), finished('db1', 'failed')])).toMatchInlineSnapshot(`
    "Applying to 2 hosts (job job-1)
    web01  changed  file.managed /etc/motd  5ms
    web01  done: changed  40ms
    Stopping once the running steps end. Interrupt again to leave them running.
    db1    failed  cmd.run migrate (bin/migrate …)  5ms
    db1    done: failed  40ms"
  `);
});

test('no text in an event can act on the terminal or start a line', () => {
  const text = HOSTILE;
  const changes = { diff: text, stdout: text, stderr: `${text}!`, [text]: { old: text, new: [text] } };
  const hostile = step(text, {
    name: `${text}?`,
    function: text,
    comment: `${text}.`,
    status: 'failed',
    changes,
    operations: [text],
  });
  const events = [started([text]), ...working(text, [hostile]), finished(text, 'failed', text), ended];
  for (const output of [plain(events), summary(events, { diff: true, operations: true })]) {
    expect(output).toContain('\\x1b[2J');
    expect(output).not.toMatch(ACTS_ON_TERMINAL);
    expect(output).not.toMatch(/^\s*FORGED/m);
  }
});

test('a plan shows a long step once, where hosts differ only in another', () => {
  const own = (host: string) => step('name', { status: 'changed', comment: `would name it ${host}` });
  const planned = (host: string) => [...working(host, [motd, own(host)]), finished(host, 'changed')];
  const text = summary([started(['a', 'b'], true), ...planned('a'), ...planned('b'), ended], {
    diff: true,
    operations: true,
  });
  expect(text.match(/\+hi/g)).toHaveLength(1);
  expect(text).toMatch(/~ b .*\n.*\/etc\/motd.*\n +the same as on a\n.*would name it b/);
});

test('notices show in the summary, also a quiet one, and with waits and batches in plain lines', () => {
  const uploading = (done: number): RunEvent => ({
    type: 'host-activity',
    host: 'a',
    activity: { kind: 'uploading', detail: '/big', progress: { done, total: 2048 } },
  });
  const events: RunEvent[] = [
    started(['a', 'b']),
    { type: 'batch-started', batch: 1, batches: 2, hosts: ['a'] },
    ...[0, 1024].map(uploading),
    { type: 'host-activity', host: 'a', activity: null },
    { type: 'host-notice', host: 'a', message: 'A restart is pending.' },
    ...['a', 'b'].map((host) => finished(host, 'ok')),
    ended,
  ];
  expect(summary(events, { quiet: true })).toMatch(/^✓ a .*\n {2}note: A restart is pending.\n\n2 hosts/);
  expect(plain(events)).toContain(
    '\nBatch 1/2: a\na  uploading 0% of 2 KB: /big\na  note: A restart is pending.\n',
  );
});

test('the plain output names ten of the hosts that wait for the same thing', () => {
  const hosts = Array.from({ length: 1000 }, (_, index) => `web${index}`);
  const waits = (host: string, detail: string): RunEvent => ({
    type: 'host-activity',
    host,
    activity: { kind: 'waiting', detail },
  });
  const lines = plain([...hosts.map((host) => waits(host, 'for data on db')), waits('lb', 'for web*')]);
  expect(lines.split('\n')).toEqual([
    ...hosts.slice(0, 10).map((host) => `${host}  waiting for data on db`),
    'more hosts  waiting for data on db',
    'lb  waiting for web*',
  ]);
});
