// Whether a step runs, is skipped or only reacts. These functions are pure: they read no host.
import type { Step } from '../../compile/model/plan.js';
import { stopped, type StepOutcome } from './outcome.js';
import {
  anyChanged,
  didNotSucceed,
  firstUnsuccessful,
  stoppedByRequisites,
  triggersOf,
  type Results,
} from './requisites.js';

/** Which run recorded the step's pending reaction, if it has one. */
export type Pending = 'earlier-run' | 'this-run' | undefined;

export type Decision =
  /** `run` checks and changes, `run-and-react` then also reacts, and `react` only reacts. */
  | {
      readonly action: 'run' | 'run-and-react' | 'react';
      /** The step makes up for a reaction that an earlier run left pending. */
      readonly isLate: boolean;
    }
  /** The step does not run, and reports this outcome. */
  | { readonly action: 'skip'; readonly outcome: StepOutcome }
  /** A listener that has nothing to react to. It is left out of the report. */
  | { readonly action: 'omit' };

export function decide(step: Step, results: Results, pending: Pending): Decision {
  const { watch, onchanges, listen } = step.requisites;
  const isInherited = pending === 'earlier-run';
  // With `listen` as its only trigger, a step leaves its pending reaction to its listener.
  const onlyListens = listen.length > 0 && watch.length + onchanges.length === 0;

  if (step.listenerOf !== undefined) {
    const isLate = isInherited && onlyListens && !firstUnsuccessful(listen, results);
    return isLate || anyChanged(listen, results) ? { action: 'react', isLate } : { action: 'omit' };
  }
  if (step.onlyIfPending) {
    if (pending) return { action: 'run', isLate: false };
    return { action: 'skip', outcome: stopped('ok', 'nothing that it watches changed') };
  }
  const outcome = stoppedByRequisites(step, results, isInherited);
  if (outcome) return { action: 'skip', outcome };
  const isLate = isInherited && !onlyListens;
  // For a step with `onchanges` and no `watch`, running is the reaction.
  const reacts = anyChanged(watch, results) || (isLate && (watch.length > 0 || onchanges.length === 0));
  return { action: reacts ? 'run-and-react' : 'run', isLate };
}

/** Whether a finished step gets a listener: a further step, at the end of the run, for its `listen` targets. */
export const needsListener = (step: Step, outcome: StepOutcome): boolean =>
  step.requisites.listen.length > 0 &&
  step.listenerOf === undefined &&
  !didNotSucceed(outcome) &&
  !outcome.stopped;

/** Whether the step's pending reaction is done with. `outcome` is undefined for a listener that was omitted. */
export function clearsPendingReaction(
  step: Step,
  { action }: Decision,
  outcome: StepOutcome | undefined,
  results: Results,
): boolean {
  if (outcome && (didNotSucceed(outcome) || needsListener(step, outcome))) return false;
  // A trigger that failed may still have changed something, so the reaction stays for a run in which it succeeds.
  if (step.listenerOf !== undefined) return !firstUnsuccessful(step.requisites.listen, results);
  return action !== 'skip' || !firstUnsuccessful(triggersOf(step), results);
}
