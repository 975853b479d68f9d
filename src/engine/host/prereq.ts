import type { Plan, Step } from '../../compile/model/plan.js';
import { isFatal } from '../../platform/session/errors.js';
import type { HostAccess } from '../access/host-access.js';
import type { TimeLeft } from '../access/probe-loader.js';
import { runCheck } from '../step/check.js';
import { decide, type Decision } from '../step/decision.js';
import { stoppedByGuard } from '../step/guards.js';
import { withOutputs } from '../step/outputs.js';
import type { Results } from '../step/requisites.js';
import { countDown } from '../step/run-step.js';
import type { OwnHost } from './cross-host.js';

export interface PrereqContext extends OwnHost {
  readonly plan: Plan;
  readonly results: Results;
}

/** Whether a step's `prereq` lets it run: it has none, or one of those later steps is about to change the host. */
export async function isPrereqMet(
  { requisites: { prereq } }: Step,
  context: PrereqContext,
): Promise<boolean> {
  for (const target of prereq.flatMap((key) => context.plan.find((each) => each.key === key) ?? []))
    if (await wouldChange(target, context)) return true;
  return prereq.length === 0;
}

async function wouldChange(target: Step, context: PrereqContext): Promise<boolean> {
  const { access, results, pending } = context;
  const early = decide(target, results, pending.of(target));
  if (early.action === 'skip' || !(await isPrereqMet(target, context))) return false;
  // A step that is delegated, or still lacks an output, can't be checked here and now. Assume that it will change.
  if (target.delegate !== undefined || target.outputs?.keys.some((key) => !results.has(key))) return true;
  const { step, decision } = await withOutputs(target, early, results, access);
  if (decision.action === 'skip') return decision.outcome.status === 'changed';
  const { action } = decision;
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
