import type { Plan, Step } from '../compile/plan.js';
import { conclude, type Conclusion } from './conclusion.js';
import { carryOut, conclusionOf } from './converge.js';
import { isFatal } from './interruption.js';
import { fellShort, type Results } from './requisites.js';
import type { StepEnd, StepSetting } from './step-run.js';
import type { Turn } from './turn.js';

/** Lets neighbouring steps of one function share a change, such as one call of the package manager. */
export class Joiner {
  /** The conclusions of coming steps that have shared an earlier one's change. */
  private joined = new Map<Step, Conclusion>();
  private joinedUntil = 0;

  constructor(
    private readonly plan: Plan,
    private readonly results: Results,
    private readonly setting: StepSetting,
  ) {}

  /** Gives the step's end if it has made a change together with the steps after it. */
  async join(step: Step, index: number, turn: Turn): Promise<StepEnd | undefined> {
    if (!step.definition.join || this.setting.bench.mode.dryRun || index < this.joinedUntil) return undefined;
    const { steps, end } = await neighboursOf(this.plan, index, this.results, this.setting);
    if (steps.length === 0) this.joinedUntil = end;
    if (steps.length < 2 || steps[0] !== step) return undefined;
    this.joinedUntil = end;
    turn.actFor(steps);
    this.joined = await runTogether(steps, this.setting);
    turn.actFor([step]);
    for (const other of steps.slice(1)) await turn.end(this.joined.get(other) ?? conclude('ok', ''), other);
    return this.take(step);
  }

  /** Gives, once, the end of a step that has shared a change. */
  take(step: Step): StepEnd | undefined {
    const conclusion = this.joined.get(step);
    this.joined.delete(step);
    return conclusion && { conclusion };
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
    require.every((index) => index < first && !fellShort(results[index])) &&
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
  const reading = bench.reading();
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
