import type { Step } from '../compile/plan.js';
import { conclude, type Conclusion } from './conclusion.js';
import type { StepResult } from './events.js';

/** By index in the plan. */
export type Results = readonly (StepResult | undefined)[];

// A skipped step has not succeeded either, so failure travels down a chain.
const fellShort = (result: StepResult | undefined): result is StepResult =>
  result?.status === 'failed' || result?.status === 'skipped';

export const anyChanged = (targets: readonly number[], results: Results): boolean =>
  targets.some((index) => results[index]?.status === 'changed');

/** The step's conclusion if its requisites keep it from running. */
export function stoppedByRequisites({ requisites }: Step, results: Results): Conclusion | undefined {
  const { require, watch, onchanges, onfail } = requisites;
  const broken = [...require, ...watch, ...onchanges].map((index) => results[index]).find(fellShort);
  if (broken) {
    const fate = broken.status === 'failed' ? 'failed' : 'was skipped';
    return conclude('skipped', `it needs ${broken.id} (${broken.function}), which ${fate}`);
  }
  if (onfail.length > 0 && !onfail.some((index) => fellShort(results[index]))) {
    return conclude('ok', 'no "onfail" target failed');
  }
  if (onchanges.length > 0 && !anyChanged(onchanges, results))
    return conclude('ok', 'no "onchanges" target changed');
  return undefined;
}
