import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { formatBytes, formatCount, LIMITS } from '../../src/input/limits.js';

test('docs/reference/limits.md states every limit, and no other', () => {
  const page = readFileSync(new URL('../../docs/reference/limits.md', import.meta.url), 'utf8');
  const stated = [...page.matchAll(/^\| `(\w+)` +\| (.+?) +\|/gm)].map(([, name, amount]) => [name, amount]);
  const actual = Object.entries(LIMITS).map(([name, limit]) => [
    name,
    name.endsWith('Bytes') ? formatBytes(limit) : formatCount(limit),
  ]);
  expect(Object.fromEntries(stated)).toEqual(Object.fromEntries(actual));
});
