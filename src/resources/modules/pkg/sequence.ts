import type { Host } from '../../../platform/api/host.js';
import { failed, succeeded, unchanged, type Change, type Outcome, type Verdict } from '../../api/verdict.js';

/** A verdict that was reached after some operations had run, as what `after` gives. */
export function goOnWith(verdict: Verdict): Outcome | Change {
  if (verdict.kind === 'change') return verdict;
  return verdict.kind === 'right' ? unchanged(verdict.because) : failed(verdict.because);
}

/** Has the last word on how a change ends, however many rounds it takes. Each round must have an `after`. */
export function amended(next: Outcome | Change, amend: (outcome: Outcome) => Outcome): Outcome | Change {
  return next.kind === 'outcome' ? amend(next) : judgedBy(next, (outcome) => Promise.resolve(amend(outcome)));
}

/** The same, for a last word that needs to read the host. */
export const judgedBy = (
  next: Change,
  judge: (outcome: Outcome, host: Host) => Promise<Outcome>,
): Change => ({
  ...next,
  async after(host, results) {
    const judged = (await next.after?.(host, results)) ?? succeeded(next.done, next.changes);
    return judged.kind === 'outcome' ? judge(judged, host) : judgedBy(judged, judge);
  },
});

/** Goes on after a part of the step has changed something, which the end must still report. */
export const following = (first: Outcome, verdict: Verdict): Outcome | Change =>
  amended(goOnWith(verdict), (second) =>
    second.unchanged
      ? first
      : (second.succeeded ? succeeded : failed)(`${first.comment}; ${second.comment}`, {
          ...first.changes,
          ...second.changes,
        }),
  );
