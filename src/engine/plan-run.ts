import type { Plan, Step, StepLabel } from '../compile/plan.js';
import { conclude, type Conclusion } from './conclusion.js';
import type { Emit, StepResult, StepStatus } from './events.js';
import { examine } from './examine.js';
import { isFatal, type Abandoned } from './interruption.js';
import { LookAhead } from './look-ahead.js';
import { anyChanged, stoppedByRequisites } from './requisites.js';
import { runReaction, runStep, type StepEnd, type StepSetting } from './step-run.js';
import type { Workbench } from './workbench.js';
import type { ConnectionError } from '../transport/transport.js';

/** Decides where a step runs, and whether: `run` takes it to its end on this host, or on another's bench. */
export type Route = (
  step: Step,
  run: (elsewhere?: Workbench) => Promise<StepEnd>,
  own: Workbench,
) => Promise<StepEnd>;

export interface PlanSetting {
  readonly route?: Route;
  readonly host: string;
  readonly bench: Workbench;
  readonly emit: Emit;
  readonly stop: AbortSignal | undefined;
}

export interface PlanEnd {
  readonly status: StepStatus;
  /** What cut the run short. */
  readonly fatal: ConnectionError | Abandoned | undefined;
}

const WORST_FIRST: readonly StepStatus[] = ['failed', 'skipped', 'changed'];

const labelOf = ({ id, function: name, name: subject, sls }: Step): StepLabel => ({
  id,
  function: name,
  name: subject,
  sls,
});

/** Runs one host's steps in order, then the reactions that `listen` has left for the end. Every step gets a result. */
export async function runPlan(plan: Plan, { host, bench, emit, stop, route }: PlanSetting): Promise<PlanEnd> {
  const lookAhead = new LookAhead(plan, bench);
  const setting: StepSetting = { bench, stop, check: (step) => lookAhead.examine(step) };
  const results: StepResult[] = [];
  const held = new Set<Step>();
  let fatal: PlanEnd['fatal'];
  let halt: string | undefined;

  async function take(
    step: Step,
    run: (where: StepSetting) => Promise<StepEnd>,
    preempted?: Conclusion,
  ): Promise<void> {
    const index = results.length;
    const started = performance.now();
    if (stop?.aborted) halt ??= 'the run was interrupted';
    let conclusion = halt === undefined ? preempted : conclude('skipped', halt);
    if (conclusion) {
      held.add(step);
    } else {
      emit({ type: 'step-started', host, index, step: labelOf(step) });
      const acts = bench.acts;
      try {
        const at = (elsewhere?: Workbench): Promise<StepEnd> =>
          run(
            elsewhere
              ? { bench: elsewhere, stop, check: (each) => examine(each, 'check', elsewhere) }
              : setting,
          );
        const end = await (route ? route(step, at, bench) : at());
        if (end.held) held.add(step);
        conclusion = end.conclusion;
      } catch (error) {
        if (!isFatal(error)) throw error;
        fatal = error;
        halt = 'the connection to the host had ended';
        conclusion =
          bench.acts > acts
            ? conclude(
                'failed',
                `outcome unknown: ${error.message} What had started goes on to its end on the host.`,
              )
            : conclude('skipped', halt);
      }
    }
    if (conclusion.status === 'failed' && step.failhard)
      halt ??= `${step.id} (${step.function}) failed, with "failhard"`;
    const result = { ...labelOf(step), ...conclusion, ms: Math.round(performance.now() - started) };
    results.push(result);
    emit({ type: 'step-finished', host, index, step: result });
  }

  const listeners: Step[] = [];
  for (const [index, step] of plan.entries()) {
    const run = async (where: StepSetting): Promise<StepEnd> => {
      await lookAhead.reach(index);
      return runStep(step, anyChanged(step.requisites.watch, results), where);
    };
    await take(step, run, stoppedByRequisites(step, results));
    if (step.requisites.listen.length > 0 && !held.has(step) && results[index]?.status !== 'failed')
      listeners.push(step);
  }
  for (const step of listeners.filter(({ requisites }) => anyChanged(requisites.listen, results))) {
    await take({ ...step, id: `listener_${step.id}` }, (where) => runReaction(step, where));
  }
  return {
    status: WORST_FIRST.find((status) => results.some((result) => result.status === status)) ?? 'ok',
    fatal,
  };
}
