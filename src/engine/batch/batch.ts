import type { Plan, Step } from '../../compile/model/plan.js';
import { conclude, type Conclusion } from '../step/result.js';
import { carryOut, conclusionOf } from '../step/converge.js';
import type { CheckResult } from '../step/check.js';
import { FileConvoy } from './file-batch.js';
import { isFatal } from '../../platform/session/errors.js';
import { didNotSucceed, type Results } from '../step/requisites.js';
import type { StepEnd, StepSetting } from '../step/run-step.js';
import type { Turn } from '../step/step-context.js';

/** A signal waits for the request that is under way. */
const MOST_IN_CONVOY = 64;

const NOT_RUN = conclude('ok', '');

export interface JoinSetting extends StepSetting {
  peek(step: Step, index: number): Promise<CheckResult>;
  /** The step has a reaction to make up for, or runs only if it does. */
  owes(step: Step): boolean;
}

/** Lets neighbouring steps share a change, such as one call of the package manager, or a request that writes files. */
export class Joiner {
  /** The conclusions of coming steps that have shared an earlier one's change. */
  private joined = new Map<Step, Conclusion>();
  private joinedUntil = 0;
  /** The coming steps whose change is under way. */
  private underWay: readonly Step[] = [];
  /** Shrinks after a failure, so that steps which all fail are not all sent again and again. */
  private convoySize = MOST_IN_CONVOY;

  constructor(
    private readonly plan: Plan,
    private readonly results: Results,
    private readonly setting: JoinSetting,
  ) {}

  /** Gives the step's end if it has made a change together with the steps after it. */
  async join(step: Step, index: number, turn: Turn): Promise<StepEnd | undefined> {
    if (this.setting.bench.mode.dryRun || index < this.joinedUntil) return undefined;
    await (step.definition.join ? this.shareChange(step, index, turn) : this.shareRequest(step, index, turn));
    return this.take(step);
  }

  /** Gives, once, the end of a step that has shared a change. */
  take(step: Step): StepEnd | undefined {
    const conclusion = this.joined.get(step);
    this.joined.delete(step);
    return conclusion && { conclusion };
  }

  /** The step has shared a change, and its turn is still to come. */
  holds(step: Step): boolean {
    return this.joined.has(step);
  }

  /** The host was lost during a step's change. All that shared it end the same way. */
  lose(conclusion: Conclusion): void {
    for (const step of this.underWay) this.joined.set(step, conclusion);
    this.underWay = [];
  }

  private async shareChange(step: Step, index: number, turn: Turn): Promise<void> {
    const { steps, end } = await neighboursOf(this.plan, index, this.results, this.setting);
    if (steps.length === 0) this.joinedUntil = end;
    if (steps.length < 2 || steps[0] !== step) return;
    this.joinedUntil = end;
    turn.actFor(steps);
    this.underWay = steps.slice(1);
    this.joined = await runTogether(steps, this.setting);
    this.underWay = [];
    turn.actFor([step]);
    for (const other of steps.slice(1)) await turn.end(this.joined.get(other) ?? NOT_RUN, other);
  }

  private async shareRequest(step: Step, index: number, turn: Turn): Promise<void> {
    const convoy = await this.convoyFrom(index);
    if (!convoy) return;
    const { members, changing } = convoy;
    turn.actForEach(changing);
    this.underWay = changing.slice(1).map((member) => member.step);
    const ends = await convoy.carryOut();
    this.underWay = [];
    turn.actFor([step]);
    for (const [at, { step: member }] of members.entries()) {
      const { conclusion, touched } = ends[at] ?? {};
      if (conclusion) this.joined.set(member, conclusion);
      if (member !== step) await turn.end(conclusion ?? NOT_RUN, member, touched);
    }
    const reached = ends.filter(({ conclusion }) => conclusion).length;
    this.convoySize = Math.min(MOST_IN_CONVOY, reached < ends.length ? reached + 1 : 2 * this.convoySize);
  }

  /** Nothing unless the step at `first` and at least one more have files to change. */
  private async convoyFrom(first: number): Promise<FileConvoy | undefined> {
    const { bench, stop } = this.setting;
    const { version } = bench;
    let convoy: FileConvoy | undefined;
    for (let index = first; index < first + Math.max(2, this.convoySize); index++) {
      const step = this.plan[index];
      if (
        !step?.function.startsWith('file.') ||
        !isFree(step, first, this.results) ||
        this.holds(step) ||
        this.setting.owes(step)
      )
        break;
      const examination = await this.setting.peek(step, index);
      if (!convoy && examination.verdict.kind !== 'change') break;
      convoy ??= new FileConvoy(bench);
      if (!convoy.admit(step, examination)) break;
    }
    // After a reconnection, what the first ones found no longer counts.
    const stands = bench.version === version && !stop?.aborted;
    return stands && convoy && convoy.changing.length > 1 ? convoy : undefined;
  }
}

/** Nothing but its own check decides whether it runs, once the steps before `first` have. */
function isFree(step: Step, first: number, results: Results): boolean {
  const { guards, requisites, retry, timeoutMs, revertMs, runOnce, delegate, failhard } = step;
  const { require, ...others } = requisites;
  return (
    [...Object.values<readonly string[]>({ ...guards }), ...Object.values(others)].every(
      ({ length }) => length === 0,
    ) &&
    require.every((index) => index < first && !didNotSucceed(results[index])) &&
    ![retry, timeoutMs, revertMs, runOnce, delegate, failhard].some(Boolean)
  );
}

/** The steps from `first` on that could share a change, and that have one to make. `end` is the first index past them. */
async function neighboursOf(
  plan: Plan,
  first: number,
  results: Results,
  setting: StepSetting,
): Promise<{ readonly steps: Step[]; readonly end: number }> {
  const definition = plan[first]?.definition;
  const row: Step[] = [];
  for (let step = plan[first]; step; step = plan[first + row.length]) {
    if (step.definition !== definition || !isFree(step, first, results)) break;
    row.push(step);
  }
  const checks = row.length > 1 ? await Promise.all(row.map((step) => setting.check(step))) : [];
  const blocked = checks.findIndex(({ verdict }) => verdict.kind === 'cannot');
  const usable = blocked < 0 ? row : row.slice(0, blocked);
  return {
    steps: usable.filter((_, index) => checks[index]?.verdict.kind === 'change'),
    end: first + usable.length,
  };
}

/** Makes one change for several steps. A step that it leaves without a conclusion runs alone, in its turn. */
async function runTogether(steps: readonly Step[], { bench }: StepSetting): Promise<Map<Step, Conclusion>> {
  const conclusions = new Map<Step, Conclusion>();
  const [step] = steps;
  const reading = bench.track();
  const allArgs = steps.map(({ args }) => args);
  const change = await step?.definition.join?.(allArgs, reading.host).catch((error: unknown) => {
    // Each step meets the error again, alone, and reports it.
    if (isFatal(error)) throw error;
    return undefined;
  });
  if (!step || !change) return conclusions;
  const outcome = await carryOut(
    { step, purpose: 'check', bench, timeLeft: () => undefined },
    change,
    reading,
  );
  if (outcome === 'stale') return conclusions;
  for (const [index, each] of steps.entries()) {
    const own = outcome.each ? outcome.each[index] : outcome;
    if (own) conclusions.set(each, conclusionOf(own));
  }
  return conclusions;
}
