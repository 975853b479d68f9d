import type { Step, StepKey } from '../../compile/model/plan.js';
import type { PendingReaction } from '../../platform/session/state-folder.js';
import type { HostAccess } from '../access/host-access.js';
import type { StepOutcome } from '../step/outcome.js';
import type { PendingReactions } from '../step/pending-reactions.js';
import type { TargetResult } from '../step/requisites.js';
import type { ResultWithOutput } from './results.js';

/** The host whose plan a step is in. */
export interface OwnHost {
  readonly access: HostAccess;
  readonly pending: PendingReactions;
}

/** The step loop's contact with the other hosts. engine/cross-host/ implements it. */
export interface CrossHost {
  /** Waits for the other hosts' steps that the step's requisites name. Returns a result for each of its `waits`. */
  waitFor(step: Step, own: OwnHost): Promise<ReadonlyMap<StepKey, TargetResult>>;
  /** Calls `run` with the host on which the step is to run, or gives the outcome that it had on another host. */
  route(step: Step, own: OwnHost, run: (access: HostAccess) => Promise<StepOutcome>): Promise<StepOutcome>;
  /** The stamps to record before the step changes anything, so that other hosts' reactions are not lost. */
  stampsFor(step: Step, own: OwnHost): Promise<PendingReaction[]>;
  /** Called for every step once its result is final. A listener that had nothing to react to has none. */
  finished(step: Step, result: ResultWithOutput | undefined, own: OwnHost): void;
}

/** In a dry run, a step's guards and check saw the other hosts without the changes that are only planned there. */
export function afterPlannedChange({ guards }: Step, outcome: StepOutcome): StepOutcome {
  if (outcome.status !== 'failed')
    return guards.onlyif.length + guards.unless.length > 0 ? { ...outcome, uncertain: true } : outcome;
  const comment = `depends on steps of other hosts. As they are now: ${outcome.comment}`;
  return { ...outcome, status: 'changed', comment, uncertain: true };
}
