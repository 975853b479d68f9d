import type { Step } from '../../compile/model/plan.js';
import { conclude, type Conclusion } from './result.js';
import type { StepResult } from '../events/events.js';

/** By index in the plan. */
export type Results = readonly (StepResult | undefined)[];

// A skipped step has not succeeded either, so failure travels down a chain.
export const didNotSucceed = (result: StepResult | undefined): result is StepResult =>
  result?.status === 'failed' || result?.status === 'skipped';

export const anyChanged = (targets: readonly number[], results: Results): boolean =>
  targets.some((index) => results[index]?.status === 'changed');

const ANY_KINDS = ['require_any', 'watch_any', 'onchanges_any'] as const;

/** The step's conclusion if its requisites keep it from running. An `owed` reaction counts as a change. */
export function stoppedByRequisites(
  { requisites }: Step,
  results: Results,
  owed = false,
): Conclusion | undefined {
  const { require, watch, onchanges, onfail, onfail_all: onfailAll } = requisites;
  const isShort = (index: number): boolean => didNotSucceed(results[index]);
  const except = (targets: readonly number[], excused: readonly number[]): readonly number[] =>
    excused.length === 0 ? targets : targets.filter((index) => !excused.includes(index));

  const broken = [
    ...require,
    ...except(watch, requisites.watch_any),
    ...except(onchanges, requisites.onchanges_any),
  ]
    .map((index) => results[index])
    .find(didNotSucceed);
  if (broken) {
    const fate = broken.status === 'failed' ? 'failed' : 'was skipped';
    return conclude('skipped', `it needs ${broken.id} (${broken.function}), which ${fate}`);
  }
  const unmet = ANY_KINDS.find((kind) => requisites[kind].length > 0 && requisites[kind].every(isShort));
  if (unmet) return conclude('skipped', `no "${unmet}" target succeeded`);
  if (onfail.length > 0 && !onfail.some(isShort)) return conclude('ok', 'no "onfail" target failed');
  if (!onfailAll.every(isShort)) return conclude('ok', 'not every "onfail_all" target failed');
  if (onchanges.length > 0 && !owed && !anyChanged(onchanges, results))
    return conclude('ok', 'no "onchanges" target changed');
  return undefined;
}
