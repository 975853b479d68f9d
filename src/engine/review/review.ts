import type { InventoryHost } from '../../inventory/index.js';
import type { Session } from '../../platform/session/session.js';
import type { HostVerdict } from '../fleet/visit-hosts.js';
import type { CrossHost } from '../host/cross-host.js';
import type { HostPlan, HostRunContext } from '../host/run-host.js';

export type ReviewedPlan = HostPlan & { readonly crossHost: CrossHost };

/** Makes a run part of a review: a PlanRecorder notes what a dry run shows, and a PlanEnforcer allows only that. */
export interface Review {
  /** Called with the selected hosts before any is contacted. It may refuse them with an InputError. */
  begin(hosts: readonly InventoryHost[]): Promise<void>;
  /** Takes the place of `runHost`. */
  runHost(
    host: InventoryHost,
    session: Session,
    plan: ReviewedPlan,
    context: HostRunContext,
  ): Promise<HostVerdict>;
}
