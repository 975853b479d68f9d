import { setTimeout as sleep } from 'node:timers/promises';
import type { Step } from '../../compile/model/plan.js';
import type { TimeLeft } from '../access/probe-loader.js';
import { runCheckCommands } from './check-cmd.js';
import { explain } from './check.js';
import { converge, refusal } from './converge.js';
import { stoppedByGuard } from './guards.js';
import { followedBy, stepOutcome, stopped, type StepOutcome } from './outcome.js';
import type { StepContext } from './step-context.js';

type Action = 'run' | 'run-and-react' | 'react';

/** Runs a step whose requisites allow it, as often as its `retry` says. Its `timeout` covers all of one try. */
export async function runStep(step: Step, action: Action, context: StepContext): Promise<StepOutcome> {
  const { retry } = step;
  const { access, stop, onActivity } = context;
  const tryOnce = (): Promise<StepOutcome> => {
    const timeLeft = countDown(step.timeoutMs);
    return access.within(timeLeft, () => tryStep(step, action, context, timeLeft));
  };
  let outcome = await tryOnce();
  if (!retry || access.mode.dryRun) return outcome;
  let tries = 1;
  let { changes } = outcome;
  while (tries < retry.attempts && !context.gate?.refusal && (outcome.status !== 'failed') !== retry.until) {
    const waitMs = retry.intervalMs + Math.random() * retry.splayMs;
    onActivity({ kind: 'retrying', detail: `${step.id}, try ${tries + 1} of ${retry.attempts}` });
    await sleep(waitMs, undefined, { signal: stop }).catch(() => undefined);
    if (stop?.aborted) break;
    // A retry waits for something on the host to change by itself, so earlier answers are out of date.
    access.dropCache();
    outcome = await tryOnce();
    tries++;
    changes = { ...changes, ...outcome.changes };
  }
  if (tries === 1) return outcome;
  onActivity(null);
  // An earlier try may have made the change that the last one found in place.
  const status = outcome.status === 'ok' && Object.keys(changes).length > 0 ? 'changed' : outcome.status;
  return {
    ...outcome,
    ...stepOutcome(status, `on try ${tries} of ${retry.attempts}: ${outcome.comment}`, changes),
  };
}

/** One try: the guards, the step's own change, `check_cmd`, and then its reaction. */
async function tryStep(
  step: Step,
  action: Action,
  context: StepContext,
  timeLeft: TimeLeft,
): Promise<StepOutcome> {
  const { access } = context;
  const react = async (): Promise<StepOutcome> => (await converge(step, 'react', context, timeLeft)).outcome;
  if (action === 'react') return react();
  try {
    const reason = context.hasPassedGuard(step) ? undefined : await stoppedByGuard(step, access, timeLeft);
    if (reason !== undefined) return stopped('ok', reason);
  } catch (error) {
    return refusal(explain(step, error), [], access);
  }
  const { outcome, needsNoReaction } = await converge(step, 'check', context, timeLeft);
  const own = await runCheckCommands(step, outcome, access, timeLeft());
  const variables = own.status === 'failed' ? undefined : step.definition.setsEnvironment?.(step.args);
  if (variables) access.setEnvironment(variables);
  if (action === 'run' || !step.definition.react || needsNoReaction || own.status === 'failed') return own;
  return followedBy(own, await react());
}

export function countDown(timeoutMs: number | undefined): TimeLeft {
  const started = performance.now();
  return () => (timeoutMs === undefined ? undefined : timeoutMs - (performance.now() - started));
}
