// The fault test of docs/reliability.md. TSSH_CHAOS_SEEDS picks the seeds, as in "17", "0-999" or "3,40-49".
import { describe, expect, test } from 'vitest';
import { caseOf, CI_SEEDS, describeCase } from './case.js';
import { problemsOf } from './checks/index.js';
import { startFleet } from './fleet.js';
import { type Run, runTrial } from './trial.js';

const SEEDS = process.env.TSSH_CHAOS_SEEDS?.split(',').flatMap(seedsIn) ?? CI_SEEDS;
const LANES = Math.min(Math.ceil(SEEDS.length / 12), 4);
const missed: number[] = [];
let failedApplies = 0;

function seedsIn(range: string) {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(range) ?? [];
  if (!(Number(first) <= Number(last)))
    throw new Error(`TSSH_CHAOS_SEEDS: "${range}" is not like 17 or 0-999.`);
  return Array.from({ length: Number(last) - Number(first) + 1 }, (_, index) => Number(first) + index);
}

function describeRun({ label, code, report, texts }: Run) {
  const hosts = Object.entries(report?.hosts ?? {}).flatMap(([host, { error, notices, steps }]) =>
    [
      ...[error?.message ?? [], notices].flat(),
      ...steps
        .filter(({ status }) => status === 'failed')
        .map(({ id, comment }) => `${id} failed: ${comment}`),
    ].map((line) => `  ${host}: ${line}`),
  );
  return [`${label}: exit ${code} ${report?.error?.message ?? texts.stderr}`.trim(), ...hosts].join('\n');
}

describe.concurrent.each(Array.from({ length: LANES }, (_, lane) => lane))('lane %i', (lane) => {
  let fleet;

  test.sequential.for(SEEDS.filter((_, index) => index % LANES === lane))('seed %i', async (seed) => {
    const chosen = caseOf(seed);
    const fail = (...lines: string[]) => expect.fail([...lines, describeCase(chosen)].join('\n\n'));
    const outcome = await runTrial(await (fleet ??= startFleet()), chosen).catch((error) =>
      fail(error.stack),
    );
    if (Object.keys(outcome.struck).length === 0) missed.push(seed);
    if (outcome.faulty.code !== 0) failedApplies++;
    const problems = problemsOf({ ...chosen, ...outcome });
    const byte = `The byte: ${outcome.position} ${chosen.byte.direction}`;
    if (problems.length > 0) fail(problems.join('\n'), outcome.runs.map(describeRun).join('\n'), byte);
  });
});

// A fault can find nothing to act on, as when the tree that it would mount into is gone by its byte.
test('most faults struck', () => {
  console.log(
    `The fault struck in ${SEEDS.length - missed.length} of ${SEEDS.length} seeds, and failed ${failedApplies} applies.`,
  );
  expect(missed.length, `Not in: ${missed.join(', ')}`).toBeLessThanOrEqual(2 + SEEDS.length / 5);
});
