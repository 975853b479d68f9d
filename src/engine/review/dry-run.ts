import type { Step, StepKey } from '../../compile/model/plan.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Session } from '../../platform/session/session.js';
import { HostAccess } from '../access/host-access.js';
import type { HostVerdict } from '../fleet/visit-hosts.js';
import { runHost, type HostRunContext } from '../host/run-host.js';
import { inheritReloads } from '../step/definition-reloads.js';
import type { Gate } from '../step/gate.js';
import type { Fingerprints, Part } from './fingerprints.js';
import { Observer } from './observer.js';
import type { ReviewedPlan } from './review.js';

export interface DryRun {
  readonly verdict: HostVerdict;
  readonly seen: Observer;
  /** What each step would do. */
  readonly parts: ReadonlyMap<StepKey, readonly Part[]>;
  /** The keys, mostly paths, that each of those steps has asked the host about. */
  readonly reads: ReadonlyMap<StepKey, readonly string[]>;
  /** The steps whose checks read something that earlier steps may change in a way that a dry run can't show. */
  readonly outdated: ReadonlySet<StepKey>;
}

/** Takes a host through a dry run, and notes the fingerprints of each change that it plans. */
export async function observeDryRun(
  host: InventoryHost,
  session: Session,
  plan: ReviewedPlan,
  context: HostRunContext,
  fingerprints: Fingerprints,
): Promise<DryRun> {
  const seen = new Observer(plan.crossHost);
  const [parts, outdated] = [new Map<StepKey, Part[]>(), new Set<StepKey>()];
  const reads = new Map<StepKey, string[]>();
  const gate: Gate = {
    async pass(changes, access) {
      for (const { steps, change, queries } of changes) {
        const own = await fingerprints.ofChange(change);
        for (const { key } of steps) {
          parts.set(key, [...(parts.get(key) ?? []), ...own]);
          reads.set(key, [...(reads.get(key) ?? []), ...queries.map((query) => query.key)]);
          if (access.mayBeOutdated(queries)) outdated.add(key);
        }
      }
    },
  };
  const observed = { ...plan, crossHost: seen.crossHost, gate, afterFailure: undefined };
  const verdict = await runHost(host, session, observed, { ...context, dryRun: true });
  return { verdict, seen, parts, reads, outdated };
}

/** The reloads of service managers that earlier runs left pending. */
export const pendingReloads = (session: Session): ReturnType<typeof inheritReloads> =>
  inheritReloads(new HostAccess(session, { dryRun: true, diff: false }));

export const titleOf = ({ id, function: called }: Step): string => `${id} (${called})`;
