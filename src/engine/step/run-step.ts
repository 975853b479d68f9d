import { setTimeout as sleep } from 'node:timers/promises';
import type { Step } from '../../compile/model/plan.js';
import { judgedByCommands } from './check-cmd.js';
import { conclude, followedBy, type Conclusion } from './result.js';
import { converge, refusal, type Work } from './converge.js';
import { runCheck, explain, type CheckResult, type Purpose } from './check.js';
import { heldBack } from './guards.js';
import type { HostAccess } from '../access/host-access.js';

export interface StepSetting {
  readonly bench: HostAccess;
  readonly stop: AbortSignal | undefined;
  /** The step's check, which may have been started early. */
  check(step: Step): Promise<CheckResult>;
}

export interface StepEnd {
  readonly conclusion: Conclusion;
  /** A guard held the step back, and so holds back its reaction. */
  readonly held?: boolean;
}

/** Runs a step whose requisites allow it: guards, check, change, and the reaction to a changed `watch` target. */
export function runStep(step: Step, triggered: boolean, setting: StepSetting): Promise<StepEnd> {
  const { bench } = setting;
  return withRetries(step, setting, async () => {
    const work = workOn(step, 'check', bench);
    try {
      const reason = await heldBack(step, bench, work.timeLeft());
      if (reason !== undefined) return { conclusion: conclude('ok', reason), held: true };
    } catch (error) {
      return { conclusion: await refusal(explain(step, error), bench.track(), bench) };
    }
    const examination = await setting.check(step);
    const own = await judgedByCommands(step, await converge(work, examination), bench, work.timeLeft());
    const { verdict } = examination;
    const settled = verdict.kind === 'cannot' || (verdict.kind === 'change' && verdict.coversReaction);
    if (!triggered || !step.definition.react || settled || own.status === 'failed')
      return { conclusion: own };
    const reaction = await converge({ ...work, purpose: 'react' }, await runCheck(step, 'react', bench));
    return { conclusion: followedBy(own, reaction) };
  });
}

/** Runs only a step's reaction, for `listen`. */
export function runReaction(step: Step, setting: StepSetting): Promise<StepEnd> {
  const { bench } = setting;
  return withRetries(step, setting, async () => ({
    conclusion: await converge(workOn(step, 'react', bench), await runCheck(step, 'react', bench)),
  }));
}

function workOn(step: Step, purpose: Purpose, bench: HostAccess): Work {
  const { timeoutMs } = step;
  const started = performance.now();
  const timeLeft = (): number | undefined =>
    timeoutMs === undefined ? undefined : timeoutMs - (performance.now() - started);
  return { step, purpose, bench, timeLeft };
}

async function withRetries(
  { retry }: Step,
  { bench, stop }: StepSetting,
  attempt: () => Promise<StepEnd>,
): Promise<StepEnd> {
  let end = await attempt();
  if (!retry || bench.mode.dryRun) return end;
  let tries = 1;
  let changes = end.conclusion.changes;
  while (tries < retry.attempts && (end.conclusion.status !== 'failed') !== retry.until) {
    await sleep(retry.intervalMs + Math.random() * retry.splayMs, undefined, { signal: stop }).catch(
      () => undefined,
    );
    if (stop?.aborted) break;
    // The wait is for something on the host to change by itself.
    bench.dropCache();
    end = await attempt();
    tries++;
    changes = { ...changes, ...end.conclusion.changes };
  }
  if (tries === 1) return end;
  const { status, comment } = end.conclusion;
  // An earlier try may have made the change that the last one found in place.
  const truly = status === 'ok' && Object.keys(changes).length > 0 ? 'changed' : status;
  return { ...end, conclusion: conclude(truly, `on try ${tries} of ${retry.attempts}: ${comment}`, changes) };
}
