import type { StepLabel } from '../../compile/model/plan.js';
import type { Changes, Outcome, Output } from '../../resources/api/verdict.js';
import type { StepResult } from '../events/events.js';

/** How a step ended. With the step's label and its time, it becomes the `StepResult` of the report. */
export interface StepOutcome extends Omit<StepResult, keyof StepLabel | 'ms'> {
  /** A guard or a requisite kept the step from running. Its reaction does not run either. */
  readonly stopped?: true;
  /** For a skipped step: the id of this host's step at which the chain of skipped steps began. It is in no event. */
  readonly failedRequisite?: string;
  /** In a dry run: some of the step's operations are commands. */
  readonly plansCommands?: true;
  /** For later steps only. It is in no event or record. */
  readonly output?: Output;
}

export const stepOutcome = (
  status: StepOutcome['status'],
  comment: string,
  changes: Changes = {},
): StepOutcome => ({ status, comment, changes });

export const stopped = (status: 'ok' | 'skipped', comment: string): StepOutcome => ({
  ...stepOutcome(status, comment),
  stopped: true,
});

/** The step's operations were sent, and nothing tells how far they came. */
export const unknownOutcome = (why: string): StepOutcome => ({
  ...stepOutcome('failed', `outcome unknown: ${why}`),
  outcomeUnknown: true,
});

/** A reaction that an earlier run left pending says so, and names that run's `job` if it is known. */
export function lateOutcome(outcome: StepOutcome, job: string | undefined): StepOutcome {
  if (outcome.status !== 'changed') return outcome;
  return { ...outcome, comment: `${outcome.comment} (owed since ${job ? `job ${job}` : 'an earlier run'})` };
}

/** Translates what a state function's `after` returned. */
export const fromFunction = ({ unchanged, succeeded, comment, changes, output }: Outcome): StepOutcome => ({
  ...(unchanged
    ? stepOutcome('ok', comment)
    : stepOutcome(succeeded ? 'changed' : 'failed', comment, changes)),
  ...(output && { output }),
});

/** One outcome for the two parts of a step: its own change, and then its reaction. */
export function followedBy(first: StepOutcome, second: StepOutcome): StepOutcome {
  if (first.status === 'ok') return second;
  if (second.status === 'ok') return first;
  const operations = [...(first.operations ?? []), ...(second.operations ?? [])];
  return {
    ...first,
    ...second,
    comment: `${first.comment}; ${second.comment}`,
    changes: { ...first.changes, ...second.changes },
    ...(operations.length > 0 && { operations }),
  };
}
