import type { Step, StepKey } from '../../compile/model/plan.js';
import type { StepResult } from '../events/events.js';
import { stopped, type StepOutcome } from './outcome.js';

/** How a requisite's target ended. For steps on other hosts, `unmet` names the step and the host that fell short. */
export type TargetResult = Pick<
  StepResult,
  'id' | 'function' | 'status' | 'uncertain' | 'uncertainAfter' | 'cause'
> &
  Pick<StepOutcome, 'output' | 'failedRequisite'> & { readonly unmet?: string };

/** The results of the steps that have finished, and of the waits for other hosts that have ended. */
export type Results = Pick<ReadonlyMap<StepKey, TargetResult>, 'get' | 'has' | 'values'>;

/** A skipped step has not succeeded either, so a failure travels down a chain of requisites. */
export const didNotSucceed = (result: Pick<StepResult, 'status'> | undefined): boolean =>
  result?.status === 'failed' || result?.status === 'skipped';

export const anyChanged = (targets: readonly StepKey[], results: Results): boolean =>
  targets.some((key) => results.get(key)?.status === 'changed');

/** The result of the first target that failed or was skipped. */
export const firstUnsuccessful = (targets: readonly StepKey[], results: Results): TargetResult | undefined =>
  targets.map((key) => results.get(key)).find(didNotSucceed);

/** The steps whose change makes this one react. */
export const triggersOf = ({ requisites }: Step): StepKey[] => [
  ...requisites.watch,
  ...requisites.onchanges,
  ...requisites.listen,
];

export const describeFailure = ({ status }: TargetResult): string =>
  status === 'failed' ? 'failed' : 'was skipped';

const ANY_KINDS = ['require_any', 'watch_any', 'onchanges_any'] as const;

/** The step's outcome if its requisites keep it from running. A pending reaction counts as a changed target. */
export function stoppedByRequisites(
  { requisites }: Step,
  results: Results,
  isPending: boolean,
): StepOutcome | undefined {
  const { require, watch, onchanges, onfail, onfail_all: onfailAll } = requisites;
  const isUnsuccessful = (key: StepKey): boolean => didNotSucceed(results.get(key));
  const mustSucceed = [
    ...require,
    ...watch.filter((key) => !requisites.watch_any.includes(key)),
    ...onchanges.filter((key) => !requisites.onchanges_any.includes(key)),
  ];
  const broken = firstUnsuccessful(mustSucceed, results);
  if (broken) {
    // The id of a wait is no step of this host.
    const { id, cause, unmet, failedRequisite = unmet === undefined ? id : undefined } = broken;
    const what = unmet ?? `${id} (${broken.function}), which ${describeFailure(broken)}`;
    return { ...stopped('skipped', `it needs ${what}`), ...(cause ? { cause } : { failedRequisite }) };
  }
  const unmet = ANY_KINDS.find(
    (kind) => requisites[kind].length > 0 && requisites[kind].every(isUnsuccessful),
  );
  if (unmet) {
    // The report has no line for a target that is not among the host's steps.
    const unseen = requisites[unmet].map((key) => results.get(key)?.unmet).find(Boolean);
    return stopped('skipped', `no "${unmet}" target succeeded${unseen ? `. One is ${unseen}` : ''}`);
  }
  if (onfail.length > 0 && !onfail.some(isUnsuccessful)) return stopped('ok', 'no "onfail" target failed');
  if (!onfailAll.every(isUnsuccessful)) return stopped('ok', 'not every "onfail_all" target failed');
  if (onchanges.length > 0 && !isPending && !anyChanged(onchanges, results))
    return stopped('ok', 'no "onchanges" target changed');
  return undefined;
}
