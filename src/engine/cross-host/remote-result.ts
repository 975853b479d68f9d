import type { HostAccess } from '../access/host-access.js';
import type { StepOutcome } from '../step/outcome.js';

/** Turns the outcome of a step that ran on the host `ranOn` into the outcome for the step's `own` host. */
export async function adoptRemoteResult(
  ranOn: string,
  outcome: StepOutcome,
  own: HostAccess,
): Promise<StepOutcome> {
  // A change on the other host may show on this one, through a shared disk or database.
  if (outcome.status !== 'ok') {
    if (own.mode.dryRun) await own.simulateUnknown();
    else own.dropCache();
  }
  return outcome.ranOn === undefined
    ? { ...outcome, ranOn, comment: `on ${ranOn}: ${outcome.comment}` }
    : outcome;
}
