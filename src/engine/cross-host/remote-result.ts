import type { StepEnd } from '../step/run-step.js';
import type { HostAccess } from '../access/host-access.js';

/** The end of a step that `ranOn` ran, as the host of the bench `own` takes it. */
export async function takenFrom(ranOn: string, end: StepEnd, own: HostAccess): Promise<StepEnd> {
  const { conclusion } = end;
  // What was done there may show here, through a shared disk or database.
  if (conclusion.status !== 'ok') {
    if (own.mode.dryRun) await own.simulateUnknown();
    else own.dropCache();
  }
  if (conclusion.ranOn !== undefined) return end;
  return { ...end, conclusion: { ...conclusion, ranOn, comment: `on ${ranOn}: ${conclusion.comment}` } };
}
