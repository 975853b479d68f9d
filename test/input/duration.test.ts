import { expect, test } from 'vitest';
import { parseDuration } from '../../src/input/schema/duration.js';

test.each([
  ['60', 60_000],
  ['1.1', 1100],
  ['500ms', 500],
  ['60s', 60_000],
  ['5m', 300_000],
  ['2h', 7_200_000],
  ['1d', 86_400_000],
  ['0', 0],
  ['25d', undefined],
  ['-1', undefined],
  ['5 minutes', undefined],
  ['', undefined],
])('%j is %j ms', (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});
