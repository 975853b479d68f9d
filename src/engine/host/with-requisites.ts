import type { Plan, Step, StepKey } from '../../compile/model/plan.js';
import { reactionChainOf } from './revert-timers.js';

/** The keys of the wanted steps and of all that they need. */
export function withRequisites(plan: Plan, wanted: readonly Pick<Step, 'key'>[]): Set<StepKey> {
  const steps = new Map(plan.map((step) => [step.key, step]));
  const kept = new Set(wanted.map(({ key }) => key));
  // A set's iterator also visits what is added on the way.
  for (const key of kept) {
    const step = steps.get(key);
    for (const target of Object.values(step?.requisites ?? {}).flat()) kept.add(target);
    // The reactions to a step with a revert timer run too. A later run would run them with no timer, and risk a lock-out.
    if (step?.revertMs !== undefined)
      for (const reactor of reactionChainOf(step, plan).reactors) kept.add(reactor.key);
  }
  return kept;
}
