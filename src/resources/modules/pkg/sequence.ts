import type { Host } from '../../../platform/api/host.js';
import { failed, succeeded, unchanged, type Change, type Outcome, type Verdict } from '../../api/verdict.js';

/** Converts a verdict to what `after` must return, for a check that is made after some operations have run. */
export function goOnWith(verdict: Verdict): Outcome | Change {
  if (verdict.kind === 'change') return verdict;
  return verdict.kind === 'right' ? unchanged(verdict.because) : failed(verdict.because);
}

/**
 * Applies `amend` to the final outcome of `next`, however many further changes come first. Each must have an `after`.
 */
export function amended(next: Outcome | Change, amend: (outcome: Outcome) => Outcome): Outcome | Change {
  return next.kind === 'outcome' ? amend(next) : judgedBy(next, (outcome) => Promise.resolve(amend(outcome)));
}

/** Like `amended`, for a `judge` that needs to read the host. */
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

/** Continues with `verdict` after `first` changed something, and merges `first` into the final outcome. */
export const following = (first: Outcome, verdict: Verdict): Outcome | Change =>
  amended(goOnWith(verdict), (second) =>
    second.unchanged
      ? first
      : (second.succeeded ? succeeded : failed)(`${first.comment}; ${second.comment}`, {
          ...first.changes,
          ...second.changes,
        }),
  );
