import type { Step, StepKey } from '../../compile/model/plan.js';
import { isFatal } from '../../platform/session/errors.js';
import type { HostAccess } from '../access/host-access.js';
import type { TimeLeft } from '../access/probe-loader.js';
import { runCheck } from '../step/check.js';
import type { Decision } from '../step/decision.js';
import { stoppedByGuard } from '../step/guards.js';
import { countDown } from '../step/run-step.js';

export interface PrereqContext {
  readonly access: HostAccess;
  readonly stepAt: (key: StepKey) => Step | undefined;
  readonly decide: (step: Step) => Decision;
}

/** Whether a step's `prereq` lets it run: it has none, or one of those later steps is about to change the host. */
export async function isPrereqMet(
  { requisites: { prereq } }: Step,
  context: PrereqContext,
): Promise<boolean> {
  for (const target of prereq.flatMap((key) => context.stepAt(key) ?? []))
    if (await wouldChange(target, context)) return true;
  return prereq.length === 0;
}

async function wouldChange(step: Step, context: PrereqContext): Promise<boolean> {
  const { access } = context;
  const { action } = context.decide(step);
  if (action === 'skip' || !(await isPrereqMet(step, context))) return false;
  // A step that is delegated, or waits for an output, can't be checked here and now. Assume that it will change.
  if (step.delegate !== undefined || step.outputs) return true;
  const timeLeft = countDown(step.timeoutMs);
  return access.within(timeLeft, () => checksForChange(step, action, access, timeLeft));
}

async function checksForChange(
  step: Step,
  action: Decision['action'],
  access: HostAccess,
  timeLeft: TimeLeft,
): Promise<boolean> {
  try {
    if ((await stoppedByGuard(step, access, timeLeft)) !== undefined) return false;
  } catch (error) {
    // The step meets the error again in its turn, and reports it then.
    if (isFatal(error)) throw error;
    return false;
  }
  const { verdict } = await runCheck(step, 'check', access);
  if (verdict.kind !== 'right') return verdict.kind === 'change';
  return action === 'run-and-react' && (await runCheck(step, 'react', access)).verdict.kind === 'change';
}
