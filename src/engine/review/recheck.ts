// Before a saved plan changes a host, the dry run is repeated under the host's lock, and compared with the plan.
import type { Step } from '../../compile/model/plan.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Session } from '../../platform/session/session.js';
import { adoptRemoteResult } from '../cross-host/remote-result.js';
import type { HostVerdict } from '../fleet/visit-hosts.js';
import type { CrossHost } from '../host/cross-host.js';
import type { HostRunContext } from '../host/run-host.js';
import { withoutWriting } from '../host/without-writing.js';
import { stepOutcome } from '../step/outcome.js';
import { observeDryRun, titleOf, type DryRun } from './dry-run.js';
import type { HostApproval } from './host-approval.js';
import type { ReviewedPlan } from './review.js';
import type { SharedChanges } from './shared-changes.js';

/** Returns a line for each step that would do what the plan did not show, or the verdict on a host that was lost. */
export async function recheck(
  host: InventoryHost,
  session: Session,
  plan: ReviewedPlan,
  context: HostRunContext,
  { approval, shared }: { readonly approval: HostApproval; readonly shared: SharedChanges },
): Promise<string[] | HostVerdict> {
  const alone = { ...plan, crossHost: withoutWaiting(plan.crossHost, approval) };
  const silent = { ...context, diff: false, emit: () => undefined };
  const dryRun = await observeDryRun(host, withoutWriting(session), alone, silent, approval.fingerprints);
  if (dryRun.verdict.error) return dryRun.verdict;

  const lines: string[] = [];
  // Once a shown change has fallen away, later steps see a host that the plan could only guess at.
  let hasShortened = false;
  // The paths of shown changes that can't be repeated here, since they wait for another host, or follow one that does.
  const unseen = new Set<string>();
  for (const step of dryRun.seen.finished) {
    const [saved, parts = []] = [approval.of(step), dryRun.parts.get(step.key)];
    const followsUnseen =
      unseen.size > 0 &&
      (dryRun.reads.get(step.key)?.some((key) => unseen.has(approval.fingerprints.of(key))) ?? true);
    const why = followsUnseen ? undefined : objection(step, dryRun, approval, hasShortened);
    if (why && !shared.explains(host.name, step, parts, approval)) lines.push(`${titleOf(step)} ${why}`);
    const isShorter = parts.length < (saved?.shown?.length ?? 0);
    hasShortened ||= isShorter;
    if (followsUnseen || (isShorter && step.waits)) for (const path of saved?.paths ?? []) unseen.add(path);
  }
  return lines;
}

function objection(
  step: Step,
  { seen, parts }: DryRun,
  approval: HostApproval,
  hasShortened: boolean,
): string | undefined {
  const [saved, result, own = []] = [approval.of(step), seen.results.get(step.key), parts.get(step.key)];
  const isShown = approval.shows(step, own, hasShortened);
  const news = approval.shows(step, own, false) ? undefined : approval.news(step, seen);
  if (news) return news;
  const isLeftToItsTurn =
    saved?.uncertain === 'unjudged' ||
    (hasShortened && approval.isApprovedByArguments(step)) ||
    (result?.uncertainAfter !== undefined && !saved?.uncertain);
  if (isLeftToItsTurn) return undefined;
  const [comment = ''] = (result?.comment ?? '').split('\n');
  if (!isShown) return `${comment}, which the plan did not show like this`;
  return result?.status === 'failed' && saved?.status !== 'failed' && !step.waits
    ? `would fail: ${comment}`
    : undefined;
}

/** Gives the steps what other hosts gave them in the plan, since those hosts may not have started yet. */
function withoutWaiting(real: CrossHost, approval: HostApproval): CrossHost {
  return {
    ...real,
    waitFor(step) {
      const { awaited } = approval.of(step) ?? {};
      const results = (step.waits ?? []).map(({ key, target }) => {
        const status = awaited?.find((each) => each.key === approval.fingerprints.of(key))?.status ?? 'ok';
        return [key, { id: target, function: '', status }] as const;
      });
      return Promise.resolve(new Map(results));
    },
    route(step, own, run) {
      const { isAdopted, status = 'ok' } = approval.of(step) ?? {};
      if (isAdopted) return adoptRemoteResult('another host', stepOutcome(status, ''), own.access);
      return real.route({ ...step, runOnce: false }, own, run);
    },
    stampsFor: () => Promise.resolve([]),
    finished: () => undefined,
  };
}
