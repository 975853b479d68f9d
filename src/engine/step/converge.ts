import type { Step } from '../../compile/model/plan.js';
import type { OperationResult } from '../../platform/api/operation.js';
import {
  failed,
  failureOf,
  succeeded,
  type Change,
  type Changes,
  type Outcome,
} from '../../resources/api/verdict.js';
import { conclude, type Conclusion } from './result.js';
import { runCheck, explain, type CheckResult, type Purpose } from './check.js';
import type { TrackedHost, HostAccess } from '../access/host-access.js';

/** How often a step starts over because its file changed between the read and the write. */
const MOST_RESTARTS = 5;

/** How many changes may each name a next one. */
const MOST_ROUNDS = 10;

export interface Work {
  readonly step: Step;
  readonly purpose: Purpose;
  readonly bench: HostAccess;
  /** What is left of the step's `timeout`. */
  timeLeft(): number | undefined;
}

/** Takes a step from its check to its conclusion: acts, and checks again. A dry run only says what it would do. */
export async function converge(work: Work, examination: CheckResult, restarts = 0): Promise<Conclusion> {
  const { step, purpose, bench } = work;
  const { verdict, reading } = examination;
  if (verdict.kind === 'right') return conclude('ok', verdict.because);
  if (verdict.kind === 'cannot') return refusal(verdict.because, reading, bench);
  if (bench.mode.dryRun) return foretell(verdict, bench);

  const outcome = await carryOut(work, verdict, reading);
  if (outcome !== 'stale') return conclusionOf(outcome);
  if (restarts === MOST_RESTARTS)
    return conclude('failed', 'Something else keeps changing the file. It was left alone.');
  return converge(work, await runCheck(step, purpose, bench), restarts + 1);
}

export const conclusionOf = ({ unchanged, succeeded, comment, changes }: Outcome): Conclusion =>
  unchanged ? conclude('ok', comment) : conclude(succeeded ? 'changed' : 'failed', comment, changes);

/** In a dry run, an obstacle that earlier steps might remove is no failure. */
export async function refusal(because: string, reading: TrackedHost, bench: HostAccess): Promise<Conclusion> {
  if (!bench.mode.dryRun || !bench.mayBeOutdated(reading)) return conclude('failed', because);
  await bench.simulateUnknown();
  return {
    ...conclude('changed', `depends on earlier steps. As the host is now: ${because}`),
    uncertain: true,
  };
}

async function foretell(change: Change, bench: HostAccess): Promise<Conclusion> {
  if (change.onlyLooks) return conclude('ok', `would ${change.todo}`);
  const operations = [...change.operations, ...(change.later ?? [])];
  await bench.simulate(operations);
  return {
    ...conclude('changed', `would ${change.todo}`, change.changes),
    operations: operations.map((operation) => bench.session.platform.describe(operation)),
    ...(change.uncertain && { uncertain: true }),
  };
}

export async function carryOut(
  work: Work,
  first: Change,
  firstReading: TrackedHost,
): Promise<Outcome | 'stale'> {
  const { step, bench } = work;
  let [change, reading] = [first, firstReading];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const limitMs = work.timeLeft();
    if (limitMs !== undefined && limitMs <= 0) return failed(`timed out before it could ${change.todo}`);
    try {
      const results = await bench.act(change.operations, reading, limitMs);
      if (results.some(({ status }) => status === 'stale')) return 'stale';
      const lost = results.filter((result) => result.status === 'failed' && result.unknown);
      if (lost.length > 0) return failed(failureOf(lost) ?? '');
      if (!change.after) return await checkAgain(work, change, results);
      const next = bench.track();
      const judged = await change.after(next.host, results);
      if (judged.kind === 'outcome') return judged;
      [change, reading] = [judged, { host: next.host, queries: [...reading.queries, ...next.queries] }];
    } catch (error) {
      return failed(explain(step, error));
    }
  }
  return failed(`${step.function} was still not done after ${MOST_ROUNDS} rounds of changes.`);
}

/** Judges a change by what the step's check finds afterwards. */
export async function checkAgain(
  { step, bench }: Pick<Work, 'step' | 'bench'>,
  change: Change,
  results: readonly OperationResult[],
): Promise<Outcome> {
  const { verdict } = await runCheck(step, 'check', bench);
  const trouble = failureOf(results);
  if (trouble === undefined && verdict.kind === 'right') return succeeded(change.done, change.changes);
  if (verdict.kind !== 'change') {
    const why = trouble ?? `${change.done}, but then: ${verdict.because}`;
    return failed(why, trouble === undefined || verdict.kind === 'right' ? change.changes : {});
  }
  const left = Object.keys(verdict.changes);
  const made = Object.entries(change.changes).filter(([key]) => !left.includes(key));
  const why =
    trouble === undefined
      ? `${change.done}, but it is still not right`
      : `Could not ${change.todo}: ${trouble}`;
  return failed(
    trouble === undefined ? `${why}: ${mismatches(verdict.changes) || verdict.todo}` : why,
    Object.fromEntries(made),
  );
}

function mismatches(changes: Changes): string {
  return Object.entries(changes)
    .flatMap(([what, move]) => {
      if (typeof move !== 'object' || move === null || !('old' in move)) return [];
      return `wanted ${what} ${JSON.stringify(move.new)}, found ${move.old === null ? 'none' : JSON.stringify(move.old)}`;
    })
    .join('; ');
}
