import type { Plan, Step } from '../../compile/model/plan.js';
import type { Debts } from '../step/pending-reactions.js';
import { runCheck } from '../step/check.js';
import { heldBack } from '../step/guards.js';
import { isFatal } from '../../platform/session/errors.js';
import { anyChanged, stoppedByRequisites, type Results } from '../step/requisites.js';
import type { HostAccess } from '../access/host-access.js';

/** Whether a step's `prereq` lets it run: one of those later steps is about to change the host. */
export async function isChangeComing(
  step: Step,
  plan: Plan,
  results: Results,
  setting: { readonly bench: HostAccess; readonly debts: Debts },
): Promise<boolean> {
  const { bench, debts } = setting;
  async function wouldChange(target: Step): Promise<boolean> {
    const owed = debts.inheritedBy(target) !== undefined;
    if (stoppedByRequisites(target, results, owed) || !(await isChangeComing(target, plan, results, setting)))
      return false;
    // Its check belongs to another host.
    if (target.delegate !== undefined) return true;
    try {
      if ((await heldBack(target, bench, target.timeoutMs)) !== undefined) return false;
    } catch (error) {
      // The target meets the error again in its turn, and reports it.
      if (isFatal(error)) throw error;
      return false;
    }
    const { verdict } = await runCheck(target, 'check', bench);
    if (verdict.kind !== 'right') return verdict.kind === 'change';
    const { watch } = target.requisites;
    return (
      ((owed && watch.length > 0) || anyChanged(watch, results)) &&
      (await runCheck(target, 'react', bench)).verdict.kind === 'change'
    );
  }

  const { prereq } = step.requisites;
  for (const target of prereq.flatMap((index) => plan[index] ?? []))
    if (await wouldChange(target)) return true;
  return prereq.length === 0;
}
