import { stripVTControlCharacters } from 'node:util';
import { renderToString } from 'ink';
import { createElement } from 'react';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import type { RunEvent } from '../../src/engine/events/events.js';
import { LIMITS } from '../../src/input/limits.js';
import { Browser } from '../../src/views/live/browser.js';
import { Frame } from '../../src/views/live/ink/frame.js';
import { Progress } from '../../src/views/live/progress.js';
import { ACTS_ON_TERMINAL, finished, HOSTILE, started, step, working } from './events.js';

/** A view of these events, two seconds into the run. */
function viewOf(events: RunEvent[], columns = 80, rows = 24) {
  let now = 0;
  const progress = new Progress(() => now);
  const browser = new Browser(progress);
  const send = (...more: RunEvent[]) => more.forEach((event) => progress.update(event));
  events.forEach((event) => send(event));
  now = 2000;
  const screen = () => {
    const picture = browser.picture({ columns, rows }, { keys: true });
    return stripVTControlCharacters(renderToString(createElement(Frame, { picture }), { columns }));
  };
  const press = (...keys: string[]) => {
    browser.picture({ columns, rows }, { keys: true });
    for (const key of keys) browser.press(key, { columns, rows });
    return screen();
  };
  return { progress, send, screen, press };
}

const busy = (host: string, id = 'build'): RunEvent[] => [
  ...working(host, [step('a')], 4),
  { type: 'step-started', host, index: 1, step: step(id, { function: 'cmd.run' }) },
];
const prints = (host: string, text: string, index = 1): RunEvent => ({
  type: 'step-output',
  host,
  index,
  text,
});
const failing = (host: string) => [
  ...working(host, [step('a'), step('migrate', { status: 'failed', comment: 'exit status 3' })]),
  finished(host, 'failed'),
];
const numbered = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, i) => `line ${from + i}\n`).join('');

const DIFF = '--- /etc/motd\n+++ /etc/motd\n@@ -1 +1 @@\n-old\n+new\n';
const small: RunEvent[] = [
  started(['web1', 'web2', 'web3', 'web4', 'db1', 'db2', 'old']),
  { type: 'batch-started', batch: 2, batches: 3, hosts: [] },
  ...working('web1', [step('a'), step('/etc/motd', { status: 'changed', changes: { diff: DIFF } })]),
  finished('web1', 'changed'),
  ...busy('web2'),
  prints('web2', 'fetching\n\x1b[32m10%\r'),
  prints('web2', '55%\x1b[0m\r'),
  { type: 'host-started', host: 'web3' },
  ...busy('web4'),
  {
    type: 'host-activity',
    host: 'web4',
    activity: { kind: 'uploading', detail: '/srv/app.tar', progress: { done: 2 ** 20, total: 2 ** 22 } },
  },
  ...failing('db1'),
  finished('old', 'unreachable', 'Connection refused.\nIs sshd running?'),
];
const names = Array.from({ length: 1000 }, (_, i) => `ホスト${i}`);

test('each host has a row that reads without colour, and those in trouble come first', () => {
  expect(viewOf(small).screen()).toMatchInlineSnapshot(`
    "Applying to 7 hosts · batch 2/3 · 2.0s                ━━━━━━━━━┄┄┄┄┄┄┄┄┄┄┄  48%
    1 failed, 1 unreachable, 1 changed, 3 running, 1 queued

    ❯ ✗ db1   ━━━━━━━━ 2/2  failed · migrate: exit status 3                    40ms
      ! old   ┄┄┄┄┄┄┄┄      unreachable · Connection refused.                  40ms
      ~ web1  ━━━━━━━━ 2/2  changed · 1 step: /etc/motd                        40ms
      ⠋ web2  ━━┄┄┄┄┄┄ 1/4  build › 55%
      ⠋ web3  ┄┄┄┄┄┄┄┄      connecting
      ⠋ web4  ━━┄┄┄┄┄┄ 1/4  uploading 25% of 4.0 MB: /srv/app.tar
      · db2   ┄┄┄┄┄┄┄┄      queued

    Enter steps  / search  f failures  ? keys  q stop"
  `);
});

test('Enter opens a host at the step that matters, and then its diff; Esc goes back', () => {
  const { press } = viewOf(small);
  expect(press('j', 'down', 'return')).toMatch(/~ web1 +changed · 2 of 2 steps\n +✓ a .*\n❯ ~ \/etc\/motd/);
  expect(press('return')).toMatch(/web1 › \/etc\/motd[^]*│ -old\n│ \+new/);
  expect(press('escape', 'escape')).toMatch(/❯ ~ web1/);
  expect(press('k', 'return')).toContain('│ Connection refused.\n│ Is sshd running?');
});

test('search and the filter narrow the list, say so, and are undone by Esc', () => {
  const { press } = viewOf(small);
  const hosts = (screen: string) => screen.match(/^[❯ ] \S \w+/gm)?.map((row) => row.slice(4));
  expect(hosts(press('/', 'D', 'b', 'f', 'backspace'))).toEqual(['db1', 'db2']);
  expect(hosts(press('return', 'f'))).toEqual(['db1']);
  expect(press()).toContain('/Db · failures only');
  expect(hosts(press('escape'))).toEqual(['db1', 'old']);
  expect(hosts(press('f', '/', ...'refused'))).toEqual(['old']);
  expect(press('!', 'return', 'return', 'j')).toContain('Nothing matches.');
  expect(hosts(press('escape'))).toHaveLength(7);
  expect(press('?')).toMatch(/Keys\n.*Move/);
  expect(hosts(press('?'))).toHaveLength(7);
});

test('output is followed, holds still while it is scrolled, and can be searched', () => {
  const { press, send } = viewOf([started(['a']), ...busy('a'), prints('a', numbered(1, 100))]);
  expect(press('return', 'return')).toMatch(/line 81\n[^]*line 100\n.*81–100 of 100/);
  send(prints('a', numbered(101, 110)));
  expect(press('pageup')).toMatch(/line 71\n[^]*line 90\npaused/);
  send(prints('a', numbered(111, 120)));
  expect(press()).toMatch(/line 90\npaused/);
  expect(press('G')).toMatch(/line 120\n/);
  expect(press('/', ...'e 11').match(/line \d+/g)).toHaveLength(11);
});

test('a long line is wrapped, not lost', () => {
  const { press } = viewOf([started(['a']), ...busy('a'), prints('a', `${'漢'.repeat(100)}END`)]);
  const screen = press('return', 'return');
  expect(screen.match(/漢/g)).toHaveLength(100);
  expect(screen).toContain('END');
});

test('output of any size costs bounded memory, and the view says that it was cut', () => {
  const hosts = names.slice(0, 200);
  const { progress, press, send } = viewOf([started(hosts), ...hosts.flatMap((host) => busy(host))]);
  const flood = numbered(1, 40_000);
  const kept = () => [...progress.hosts.values()].map((host) => host.steps.get(1)?.output?.text.length ?? 0);
  for (const host of hosts) send(prints(host, flood), prints(host, 'the end\n'));
  expect(Math.max(...kept())).toBeLessThanOrEqual(LIMITS.viewStepOutput);
  expect(press('return', 'return')).toContain('the end');
  expect(press('g')).toMatch(/… \d+ KB of earlier output was cut\n│ line \d+\n/);
  for (const host of hosts) send({ type: 'step-finished', host, index: 1, step: step('build') });
  expect(kept().reduce((sum, length) => sum + length)).toBeLessThanOrEqual(LIMITS.viewOutput);
  expect(press('G')).toMatch(/earlier output was cut\n\n/);
});

test('a long path gives way to the output, and keeps its end', () => {
  const events = [
    ...busy('a', '/etc/systemd/system/shop.service.d/limits.conf'),
    prints('a', 'x'.repeat(99)),
  ];
  expect(viewOf([started(['a']), ...events]).screen()).toContain(' …/limits.conf › xxxxxxxx');
});

test('a reaction past the planned steps raises the total', () => {
  expect(viewOf([started(['a']), ...working('a', [step('x'), step('y')], 1)]).screen()).toContain('2/2');
});

test.each([
  [80, 24],
  [200, 50],
  [30, 8],
  [10, 4],
  [40, 3],
  [2, 1],
])('every page of 1,000 hosts fits %i columns and %i rows', (columns, rows) => {
  const wide = '漢'.repeat(500);
  const events = names.slice(500, 600).flatMap((name) => [...busy(name, wide), prints(name, wide)]);
  const { press } = viewOf([started(names), ...events], columns, rows);
  for (const keys of [[], ['return'], ['return'], ['?'], ['/', '漢']]) {
    const lines = press(...keys).split('\n');
    expect(lines).toHaveLength(rows);
    expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThan(columns);
  }
});

test('where hosts do not fit, failed and running ones are in view', () => {
  const done = names.slice(0, 100).map((name) => finished(name, 'ok'));
  const { screen, send } = viewOf([started(names), ...done, ...busy(names[500]), ...failing(names[900])]);
  expect(screen()).toMatch(/\n❯ ✗ ホスト900 .*\n.*ホスト500 .*\n.*ホスト100 .*queued[^]*1–20 of 1000$/);
  send(...names.slice(200, 250).flatMap(failing));
  expect(screen()).toContain('ホスト500');
});

test('once the cursor has moved, it and the rows keep their places as hosts finish', () => {
  const { press, send } = viewOf([started(names), ...names.slice(0, 5).flatMap((name) => busy(name))]);
  press('j');
  send(finished(names[0], 'ok'), finished(names[1], 'ok'));
  expect(press()).toMatch(/✓ ホスト0 .*\n❯ ✓ ホスト1 /);
  expect(press('end')).toMatch(/❯ · ホスト999 /);
  expect(press('escape')).toMatch(/\n\n❯ . ホスト2 /);
});

test('no text in an event can act on the terminal or add a row', () => {
  const hostile = step(HOSTILE, {
    status: 'failed',
    comment: HOSTILE,
    changes: { diff: HOSTILE, stdout: HOSTILE },
  });
  const { progress } = viewOf([
    started([HOSTILE, 'b']),
    ...working(HOSTILE, [hostile]),
    { type: 'host-notice', host: HOSTILE, message: HOSTILE },
    ...busy('b', HOSTILE),
    prints('b', HOSTILE.replace('\n', '')),
  ]);
  const browser = new Browser(progress);
  const size = { columns: 200, rows: 24 };
  for (const key of ['g', 'l', 'l', 'h', 'h', 'j', 'l', 'l']) {
    browser.press(key, size);
    const picture = browser.picture(size, { keys: true });
    const text = renderToString(createElement(Frame, { picture }), size).replace(/\x1b\[\d+m/g, '');
    expect(text).toContain('\\x1b[2J');
    expect(text).not.toMatch(ACTS_ON_TERMINAL);
    expect(text).not.toMatch(/^FORGED/m);
  }
});

test("a host's row counts its orphans, and its page lists them as text", () => {
  const orphans = [{ function: 'user.present', name: `app${HOSTILE}`, sls: 'base', created: true }];
  const outcome = { status: 'ok', error: null, ms: 1, roundTrips: 2, orphans };
  const { progress } = viewOf([
    started(['a', 'b']),
    ...working('a', [step('one')]),
    { type: 'host-finished', host: 'a', outcome },
  ]);
  const browser = new Browser(progress);
  const size = { columns: 200, rows: 24 };
  const pages = ['g', 'l', 'h', 'j', 'l'].map((key) => {
    browser.press(key, size);
    const picture = browser.picture(size, { keys: true });
    return renderToString(createElement(Frame, { picture }), size).replace(/\x1b\[\d+m/g, '');
  });
  expect(pages.join('\n')).toContain('1 orphan');
  expect(pages.join('\n')).toContain('orphan: user.present app');
  expect(pages.join('\n')).not.toMatch(ACTS_ON_TERMINAL);
});
