import { stripVTControlCharacters } from 'node:util';
import { renderToString } from 'ink';
import { createElement } from 'react';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import type { RunEvent } from '../../src/engine/events.js';
import { Frame } from '../../src/views/live/frame.js';
import { foldProgress, NO_PROGRESS } from '../../src/views/live/progress.js';
import { ACTS_ON_TERMINAL, finished, HOSTILE, started, step, working } from './events.js';

function frame(events: RunEvent[], columns = 80, rows = 24) {
  const props = {
    progress: foldProgress(NO_PROGRESS, events),
    elapsedMs: 2000,
    size: { columns, rows },
    colour: false,
  };
  return renderToString(createElement(Frame, props), { columns });
}

const busy = (host: string, id = '/etc/motd'): RunEvent[] => [
  ...working(host, [step('a')], 4),
  { type: 'step-started', host, index: 1, step: step(id) },
];
const failing = (host: string) => [
  ...working(host, [step('migrate', { status: 'failed', comment: 'exit status 3' })]),
  finished(host, 'failed'),
];
const small: RunEvent[] = [
  started(['web1', 'web2', 'web3', 'db1', 'db2', 'old']),
  ...working('web1', [step('a'), step('b', { status: 'changed' })]),
  finished('web1', 'changed'),
  ...busy('web2'),
  { type: 'host-started', host: 'web3' },
  ...failing('db1'),
  finished('old', 'unreachable', 'Connection refused.\nIs sshd running?'),
];
const names = Array.from({ length: 1000 }, (_, i) => `ホスト${i}`);

test('each host has a row whose status reads without colour', () => {
  expect(frame(small)).toMatchInlineSnapshot(`
    "Applying to 6 hosts · 2.0s · 1 failed, 1 unreachable, 1 changed, 2 running, 1 w…

    ~ web1  changed      ━━━━━━━━━━━ 2/2  1 changed, 1 ok · 40ms
    ⠋ web2  running      ━━┄┄┄┄┄┄┄┄┄ 1/4  file.managed /etc/motd
    ⠋ web3  connecting   ┄┄┄┄┄┄┄┄┄┄┄
    ✗ db1   failed       ━━━━━━━━━━━ 1/1  migrate: exit status 3
    · db2   waiting      ┄┄┄┄┄┄┄┄┄┄┄
    ! old   unreachable  ┄┄┄┄┄┄┄┄┄┄┄      Connection refused."
  `);
});

test('the fold leaves its input alone, and does not depend on how events are batched', () => {
  const half = foldProgress(NO_PROGRESS, small.slice(0, 5));
  const before = structuredClone(half);
  const oneByOne = small.slice(5).reduce((progress, event) => foldProgress(progress, [event]), half);
  expect(oneByOne).toEqual(foldProgress(NO_PROGRESS, small));
  expect(half).toEqual(before);
});

test('a reaction past the planned steps raises the total', () => {
  expect(frame([started(['a']), ...working('a', [step('x'), step('y')], 1)])).toContain('2/2');
});

test.each([
  [80, 24],
  [200, 50],
  [30, 8],
  [10, 4],
  [40, 3],
  [40, 2],
])('1,000 hosts fit %i columns and stay under %i rows', (columns, rows) => {
  const events = [started(names), ...names.slice(500, 600).flatMap((name) => busy(name, '漢'.repeat(500)))];
  const lines = stripVTControlCharacters(frame(events, columns, rows)).split('\n');
  expect(lines).toHaveLength(rows - 1);
  expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(columns);
});

test('where hosts do not fit, failed and running ones come first and the rest are counted', () => {
  const done = names.slice(0, 100).map((name) => finished(name, 'ok'));
  const lines = frame([started(names), ...done, ...busy(names[500]), ...failing(names[900])]).split('\n');
  expect(lines[2]).toMatch(/ホスト900 +failed/);
  expect(lines[3]).toMatch(/ホスト500 +running/);
  expect(lines.at(-1)).toBe('… 980 more: 100 ok, 880 waiting');
});

test('many failures leave room for the hosts that are running', () => {
  expect(frame([started(names), ...names.slice(0, 50).flatMap(failing), ...busy(names[70])])).toMatch(
    /ホスト70 +running/,
  );
});

test('no text in an event can act on the terminal or add a row', () => {
  const text = frame(
    [started([HOSTILE, 'b']), ...busy(HOSTILE, HOSTILE), finished('b', 'unreachable', HOSTILE)],
    200,
  );
  expect(text).toContain('\\x1b[2J');
  expect(text).not.toMatch(ACTS_ON_TERMINAL);
  expect(text.split('\n')).toHaveLength(4);
});
