import type { Plan, Step } from '../../compile/model/plan.js';

/**
 * After a reboot, gives the steps from `first` on the arguments that the new facts lead to. The list of steps stays.
 * Returns false if one of them is not among the `recompiled` steps.
 */
export function renewSteps(plan: Step[], first: number, recompiled: Plan | undefined): boolean {
  const renewed = new Map(recompiled?.map((step) => [step.key, step]));
  const rest = plan.slice(first);
  for (const [offset, step] of rest.entries()) {
    const { name, args, guards, outputs } = renewed.get(step.key) ?? step;
    if (name === step.name) plan[first + offset] = { ...step, args, guards, outputs };
  }
  return rest.every(({ key, name }) => renewed.get(key)?.name === name);
}
