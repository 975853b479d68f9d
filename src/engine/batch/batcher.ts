import type { Plan, Step, StepKey } from '../../compile/model/plan.js';
import { isFatal } from '../../platform/session/errors.js';
import { carryOut } from '../step/converge.js';
import { UNLESS_SUCCEEDED } from '../step/guards.js';
import { fromFunction, stopped, type StepOutcome } from '../step/outcome.js';
import type { StepContext } from '../step/step-context.js';
import { FileBatch } from './file-batch.js';
import type { Prefetcher } from './prefetch.js';
import { runSharedGuards } from './shared-guards.js';

/** Ctrl-C takes effect only between requests, so a batch is at most this many steps. */
const MOST_FILE_STEPS = 64;
const MOST_GUARDED_STEPS = 16;

/** One entry for each of a run of consecutive steps: its outcome from a shared change, or undefined if it runs alone. */
export type Group = readonly (StepOutcome | undefined)[];

export const ONE_STEP: Group = [undefined];

const hasUnless = ({ guards }: Step): boolean => guards.unless.length > 0;

/** Lets neighbouring steps share a request that writes files or runs their guards, or one package transaction. */
export class Batcher {
  /** The size limit of the next batch. A failure lowers it, because the steps after a failure are sent again. */
  private fileSteps = MOST_FILE_STEPS;
  /** The step whose `unless` failed in the last shared request. It runs next, and its guard must not run again. */
  passedGuard: Step | undefined;

  /** `isReady` says that a step could run now, if the steps `assumed` end as ok: only its guard and check decide what it does. */
  constructor(
    private readonly plan: Plan,
    private readonly prefetcher: Prefetcher,
    private readonly isReady: (step: Step, assumed?: readonly StepKey[]) => boolean,
  ) {}

  /** Makes the change that the step at `first` can share with the steps after it, if there is one. */
  async runFrom(first: number, context: StepContext): Promise<Group> {
    const step = this.plan[first];
    if (!step || (context.access.mode.dryRun && !hasUnless(step))) return ONE_STEP;
    await this.prefetcher.prefetchFrom(first);
    if (hasUnless(step)) return this.runGuards(first, context);
    return step.definition.join ? this.runJoined(first, context) : this.runFiles(first, context);
  }

  private async runGuards(first: number, { access, stop }: StepContext): Promise<Group> {
    const steps: Step[] = [];
    for (const step of this.plan.slice(first, first + MOST_GUARDED_STEPS)) {
      const earlier = steps.map(({ key }) => key);
      if (!hasUnless(step) || !this.isReady(step, earlier)) break;
      steps.push(step);
    }
    const stops = steps.length < 2 || stop?.aborted ? [] : await runSharedGuards(steps, access);
    if (stops.length === 0) return ONE_STEP;
    this.passedGuard = steps[stops.indexOf(false)];
    return stops.map((isStopped) => (isStopped ? stopped('ok', UNLESS_SUCCEEDED) : undefined));
  }

  private async runFiles(first: number, context: StepContext): Promise<Group> {
    const { access, stop } = context;
    const { version } = access;
    let batch: FileBatch | undefined;
    for (let index = first; index < first + Math.max(2, this.fileSteps); index++) {
      const step = this.plan[index];
      if (!step?.definition.effects?.startsWith('files') || hasUnless(step) || !this.isReady(step)) break;
      // A step that is likely to run a command would end the batch, and its check might cost a request.
      if (batch && this.prefetcher.queriesAfter(this.plan[index - 1] ?? step).length > 0) break;
      await this.prefetcher.prefetchFrom(index);
      const result = await this.prefetcher.check(step, true);
      if (!batch && result.verdict.kind !== 'change') break;
      batch ??= new FileBatch(context);
      if (!batch.tryAdd(step, result)) break;
    }
    // The version changes with a reconnect, which makes the first checks out of date.
    if (!batch || batch.changes.length < 2 || access.version !== version || stop?.aborted) return ONE_STEP;

    const outcomes = await batch.send();
    const reached = outcomes.findLastIndex(Boolean) + 1;
    this.fileSteps = Math.min(MOST_FILE_STEPS, reached < outcomes.length ? reached + 1 : 2 * this.fileSteps);
    // The steps that the host did not reach may form the next batch.
    return outcomes.slice(0, Math.max(1, reached));
  }

  /** For a function with `join`. A step that the shared change leaves without an outcome runs alone, and is not joined again. */
  private async runJoined(first: number, context: StepContext): Promise<Group> {
    const step = this.plan[first];
    const neighbours: Step[] = [];
    for (let next = step; next; next = this.plan[first + neighbours.length]) {
      if (next.definition !== step?.definition || hasUnless(next) || !this.isReady(next)) break;
      // A saved plan shows each step's own change, and can't be compared with a joined one.
      if (context.gate?.isOpen?.(next) === false) break;
      neighbours.push(next);
    }
    if (!step || neighbours.length < 2) return ONE_STEP;
    const checks = await Promise.all(neighbours.map((each) => this.prefetcher.check(each, true)));
    const kinds = checks.map(({ verdict }) => verdict.kind);
    // If the first step is already right, the group is only the steps that are right, and changes nothing. Otherwise
    // the group ends before the first step whose verdict is `cannot`.
    const end = kinds.findIndex((kind) => (kinds[0] === 'right' ? kind !== 'right' : kind === 'cannot'));
    const members = neighbours.slice(0, end < 0 ? undefined : Math.max(1, end));
    const steps = members.filter((_, index) => kinds[index] === 'change');
    if (steps.length === 1) return ONE_STEP;
    const outcomes = steps.length > 1 ? await joinChanges(step, steps, context) : undefined;
    return members.map((member) => outcomes?.get(member));
  }
}

async function joinChanges(
  first: Step,
  steps: readonly Step[],
  context: StepContext,
): Promise<Map<Step, StepOutcome | undefined> | undefined> {
  const { host, queries } = context.access.track();
  const allArgs = steps.map(({ args }) => args);
  const change = await first.definition.join?.(allArgs, host).catch((error: unknown) => {
    if (isFatal(error)) throw error;
    // The steps then run alone, and the one at fault reports the error.
    return undefined;
  });
  const outcome = change && (await carryOut(first, { steps, change, queries }, context));
  if (!outcome || outcome === 'stale') return undefined;
  return new Map(
    steps.map((step, index) => {
      const own = outcome.each ? outcome.each[index] : outcome;
      return [step, own && fromFunction(own)];
    }),
  );
}
