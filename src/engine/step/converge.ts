import type { Step } from '../../compile/model/plan.js';
import type { OperationResult } from '../../platform/api/operation.js';
import type { ProbeQuery } from '../../platform/api/probe.js';
import { failed, failureOf, succeeded } from '../../resources/api/verdict.js';
import type { Change, Changes, Outcome } from '../../resources/api/verdict.js';
import { MASK, type Masker } from '../../secrets/index.js';
import type { HostAccess } from '../access/host-access.js';
import { movesSecret } from '../events/old-values.js';
import type { TimeLeft } from '../access/probe-loader.js';
import { explain, runCheck, type Method } from './check.js';
import { fromFunction, stepOutcome, type StepOutcome } from './outcome.js';
import { sendChanges, type StepChange, type StepContext } from './step-context.js';

/** How often a step starts over because its file changed between the read and the write. */
const MOST_RESTARTS = 5;

/** How many changes in a row may each name a next one with `after`. */
const MOST_ROUNDS = 10;

const UNCERTAIN = { uncertain: true } as const;

/** Checks a step, makes its change, and checks again. A dry run only says what it would do. */
export async function converge(
  step: Step,
  method: Method,
  context: StepContext,
  timeLeft: TimeLeft,
): Promise<{ readonly outcome: StepOutcome; readonly needsNoReaction?: boolean }> {
  const { access } = context;
  for (let restarts = 0; restarts <= MOST_RESTARTS; restarts++) {
    const isFirstCheck = method === 'check' && restarts === 0;
    const { verdict, queries, lacksSource, readOtherHost } = await (isFirstCheck
      ? context.check(step)
      : runCheck(step, method, access));
    const doubt = access.mode.dryRun && readOtherHost && context.hasChangedRequisite(step) && UNCERTAIN;
    // Some operations were done before one found its file changed. They count, or a restart would be lost.
    if (verdict.kind === 'right' && method === 'check' && context.trackerOf(step).wasCutShort)
      return { outcome: stepOutcome('changed', 'made part of the change, and something else made the rest') };
    if (verdict.kind === 'right' && verdict.forNow && access.mode.dryRun && access.mayBeOutdated(queries))
      return { outcome: await refusal(verdict.because, queries, access) };
    if (verdict.kind === 'right') {
      const { because, output } = verdict;
      return { outcome: Object.assign(stepOutcome('ok', because), output && { output }, doubt) };
    }
    if (verdict.kind === 'cannot') {
      const mayAppear = lacksSource && context.hasChangedRequisite(step);
      return { outcome: await refusal(verdict.because, queries, access, mayAppear), needsNoReaction: true };
    }
    const needsNoReaction = verdict.coversReaction;
    const first = { steps: [step], change: verdict, queries };
    if (access.mode.dryRun) {
      if (context.gate) await context.gate.pass([first], access);
      return { outcome: { ...(await simulate(verdict, access)), ...doubt }, needsNoReaction };
    }
    const outcome = await carryOut(step, first, context, timeLeft);
    if (outcome !== 'stale') return { outcome: fromFunction(outcome), needsNoReaction };
  }
  return { outcome: stepOutcome('failed', 'Something else keeps changing the file. It was left alone.') };
}

/** Fails a step that can't be made right. In a dry run it is only uncertain, if earlier steps might remove the cause. */
export async function refusal(
  because: string,
  queries: readonly ProbeQuery[],
  access: HostAccess,
  dependsOnRequisite = false,
): Promise<StepOutcome> {
  if (!access.mode.dryRun || !(dependsOnRequisite || access.mayBeOutdated(queries)))
    return stepOutcome('failed', because);
  await access.simulateUnknown();
  return {
    ...stepOutcome('changed', `depends on earlier steps. As the host is now: ${because}`),
    uncertain: true,
  };
}

async function simulate(change: Change, access: HostAccess): Promise<StepOutcome> {
  if (change.onlyLooks) return stepOutcome('ok', `would ${change.todo}`);
  const operations = [...change.operations, ...(change.later ?? [])];
  await access.simulate(operations);
  return {
    ...stepOutcome('changed', `would ${change.todo}`, change.changes),
    operations: operations.map((operation) => access.session.platform.describe(operation)),
    ...(operations.some(({ kind }) => kind === 'run') && { plansCommands: true }),
    ...(change.uncertain && { uncertain: true }),
  };
}

/** Makes a change and each further one that its `after` names. `stale` means that a file changed since the check. */
export async function carryOut(
  step: Step,
  first: StepChange,
  context: StepContext,
  timeLeft?: TimeLeft,
): Promise<Outcome | 'stale'> {
  let current = first;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { steps, change, queries } = current;
    const limitMs = timeLeft?.();
    if (limitMs !== undefined && limitMs <= 0) return failed(`timed out before it could ${change.todo}`);
    try {
      const [results = []] = await sendChanges([current], context, limitMs);
      if (results.some(({ status }) => status === 'stale')) return 'stale';
      if (!change.after || isLost(results)) return await checkAgain(step, change, results, context.access);
      const tracked = context.access.track();
      const next = await change.after(tracked.host, results);
      if (next.kind === 'outcome') return next;
      current = { steps, change: next, queries: [...queries, ...tracked.queries], follows: true };
    } catch (error) {
      return failed(explain(step, error));
    }
  }
  return failed(`${step.function} was still not done after ${MOST_ROUNDS} rounds of changes.`);
}

/** The host rebooted or lost its journal, so nothing tells how far the operations came. */
const isLost = (results: readonly OperationResult[]): boolean =>
  results.some((result) => result.status === 'failed' && result.unknown);

/** Judges a change by what the step's check finds afterwards. A failure lists only the changes that were made. */
export async function checkAgain(
  step: Step,
  change: Change,
  results: readonly OperationResult[],
  access: HostAccess,
): Promise<Outcome> {
  if (isLost(results)) return failed(failureOf(results) ?? '');
  const { verdict } = await runCheck(step, 'check', access);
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
    trouble === undefined
      ? `${why}: ${mismatches(verdict.changes, access.mode.secrets) || verdict.todo}`
      : why,
    Object.fromEntries(made),
  );
}

function mismatches(changes: Changes, secrets: Masker | undefined): string {
  return Object.entries(changes)
    .flatMap(([what, move]) => {
      if (typeof move !== 'object' || move === null || !('old' in move)) return [];
      const found = secrets && movesSecret(secrets, move) ? MASK : JSON.stringify(move.old);
      return `wanted ${what} ${JSON.stringify(move.new)}, found ${move.old === null ? 'none' : found}`;
    })
    .join('; ');
}
