import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { paceFor } from '../../src/engine/fleet/pace.js';
import { rollOut } from '../../src/engine/fleet/roll-out.js';
import { isInShard, parseShard } from '../../src/engine/fleet/shard.js';

const manual = readFileSync(new URL('../../docs/reference/fleets.md', import.meta.url), 'utf8');

test.each([...manual.matchAll(/^\| `([\d%,]+)` +\| ([\d, ]+?) +\|$/gm)].map((row) => row.slice(1)))(
  '--batch %s cuts 25 hosts into %s',
  (batch, sizes) => expect(paceFor(25, { batch }).batchSizes?.join(', ')).toBe(sizes),
);

test.each([
  [{}, Infinity],
  [{ batch: 5 }, 0],
  [{ batch: 5, maxFail: 2 }, 2],
  [{ maxFail: '10%' }, 2],
  [{ maxFail: '0%' }, 0],
])('%j tolerates %d failures in 25 hosts', (options, most) => {
  expect(paceFor(25, options).mostFailures).toBe(most);
});

test.each(['0', '0%', '-1', '1.5', '101%', '1,', '', 'all', '1e3', '1,0'])(
  '--batch %j is refused',
  (batch) => {
    expect(() => paceFor(0, { batch })).toThrow(/--batch .*expected whole numbers from 1/);
  },
);

test.each(['3/2', '0/2', '1/0', '1', '1/2/3', '-1/2', 'a/b', ''])('--shard %j is refused', (shard) => {
  expect(() => parseShard(shard)).toThrow(/expected I\/N with I from 1 to N/);
});

test('a name is in exactly one shard, and always in the same', () => {
  const shardsOf = (name: string, count: number) =>
    Array.from({ length: count }, (_, i) => i + 1).filter((index) => isInShard(name, { index, count }));
  // The SHA-256 of "abc" starts with ba7816bf.
  expect(shardsOf('abc', 1000)).toEqual([(0xba7816bf % 1000) + 1]);
  fc.assert(
    fc.property(
      fc.string(),
      fc.integer({ min: 1, max: 9 }),
      (name, count) => shardsOf(name, count).length === 1,
    ),
    { seed: 1 },
  );
});

test('--splay delays each host until its time, and a stop ends the wait', async () => {
  const { delaysMs } = paceFor(200, { splayMs: 1000 });
  expect(delaysMs).toEqual(delaysMs.toSorted((a, b) => a - b));
  expect([delaysMs[0] < 250, delaysMs[199] > 750, delaysMs[199] < 1000]).toEqual([true, true, true]);

  const stop = new AbortController();
  const began = performance.now();
  const log = [];
  await rollOut(['a', 'b'], { parallel: 9, mostFailures: 0, delaysMs: [50, 3_600_000] }, stop.signal, {
    batchStarted: () => {},
    leftOut: (host, { code }) => log.push([host, code]),
    async work(host) {
      log.push([host, performance.now() - began > 45]);
      stop.abort();
      return 'ok';
    },
  });
  expect(log).toEqual([
    ['a', true],
    ['b', 'interrupted'],
  ]);
});
