import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stackOf } from './stack.js';

const HOSTS = ['h0', 'h1', 'h2', 'h3'];
const times = Number(process.env.TSSH_RUNS_TIMES ?? 1);

// Step N may need any step, mostly an earlier one, so most graphs have no cycle. `rank` shuffles the written order.
const graphs = fc.record({
  steps: fc.array(
    fc.record({
      host: fc.constantFrom(...HOSTS),
      rank: fc.nat(20),
      fails: fc.integer({ min: 0, max: 7 }).map((n) => n === 0),
      needs: fc.array(
        fc.record({ pick: fc.nat(), isAny: fc.integer({ min: 0, max: 14 }).map((n) => n === 0) }),
        {
          maxLength: 2,
        },
      ),
    }),
    { minLength: 6, maxLength: 14, size: 'max' },
  ),
  onceAt: fc.tuple(...HOSTS.map(() => fc.nat(20))),
  down: fc.subarray(HOSTS, { maxLength: 1 }),
  parallel: fc.integer({ min: 1, max: 4 }),
  batch: fc.constantFrom(undefined, undefined, undefined, '3', '4,1'),
});

function linked(written) {
  return written.map((step, index) => ({
    ...step,
    id: `s${index}`,
    needs: step.needs
      .flatMap(({ pick, isAny }) => (isAny ? pick % written.length : index > 0 ? pick % index : []))
      .filter((other) => other !== index),
  }));
}

function stateOf(host: string, steps, onceAt: number) {
  const requisite = (other) =>
    steps[other].host === host ? steps[other].id : { hosts: steps[other].host, id: steps[other].id };
  const own = steps
    .filter((step) => step.host === host)
    .map(({ id, rank, fails, needs }) => ({
      rank,
      entry: [id, { [fails ? 'test.fail_without_changes' : 'test.nop']: { require: needs.map(requisite) } }],
    }));
  own.push({ rank: onceAt, entry: ['once', { 'test.nop': { run_once: true } }] });
  return Object.fromEntries(own.sort((a, b) => a.rank - b.rank).map(({ entry }) => entry));
}

const reaches = (steps, from: number, to: number, seen = new Set()): boolean =>
  !seen.has(from) &&
  steps[from].needs.some((next) => next === to || reaches(steps, next, to, seen.add(from)));

test('any graph of requisites is refused for its cycle, or ends with the results that the graph implies', async () => {
  const seen = { cycle: 0, batch: 0, ran: 0 };
  async function holds({ steps: written, onceAt, down, parallel, batch }) {
    const steps = linked(written);
    const states = Object.fromEntries(
      HOSTS.map((host, index) => [host, stateOf(host, steps, onceAt[index])]),
    );
    const run = stackOf(states, down).apply('*', { parallel, batch, maxFail: '100%' });
    if (steps.some((_, index) => reaches(steps, index, index))) {
      seen.cycle++;
      await expect(run).rejects.toThrow('requisite cycle');
      return;
    }
    const result = await run.catch((error) => {
      expect([batch, error.message]).toEqual([
        '3',
        expect.stringContaining('h0, h1, h2, h3 wait for each other'),
      ]);
    });
    seen[result ? 'ran' : 'batch']++;
    if (!result) return;

    const statusOf = ({ host, needs, fails }) => {
      if (down.includes(host)) return undefined;
      if (needs.some((other) => statusOf(steps[other]) !== 'ok')) return 'skipped';
      return fails ? 'failed' : 'ok';
    };
    expect(steps.map(({ host, id }) => result.step(host, id)?.status)).toEqual(steps.map(statusOf));
    const when = (type: string, id: string) =>
      result.events.findIndex((event) => event.type === type && event.step.id === id);
    for (const step of steps.filter((each) => statusOf(each) === 'ok'))
      for (const other of step.needs)
        expect(when('step-finished', steps[other].id)).toBeLessThan(when('step-started', step.id));
    const runners = HOSTS.filter((host) => result.step(host, 'once') && !result.step(host, 'once').ranOn);
    expect(runners).toHaveLength(1);

    // A host has a place from its start to its end, except while it waits.
    const busy = new Set();
    for (const { type, host, activity } of result.events) {
      if (type === 'host-started' || (type === 'host-activity' && !activity)) busy.add(host);
      if (type === 'host-finished' || activity?.kind === 'waiting') busy.delete(host);
      expect(busy.size).toBeLessThanOrEqual(parallel);
    }
  }
  await fc.assert(fc.asyncProperty(graphs, holds), {
    seed: 20261229,
    numRuns: 30 * times,
    endOnFailure: true,
  });
  expect([seen.cycle > 0, seen.ran > 15]).toEqual([true, true]);
});
