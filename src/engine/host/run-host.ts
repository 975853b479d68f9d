import type { Plan, Step } from '../../compile/model/plan.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Session, SessionOptions } from '../../platform/session/session.js';
import { Debts } from '../step/pending-reactions.js';
import type { Emit } from '../events/events.js';
import { verdictAfter, type HostVerdict } from '../fleet/visit-hosts.js';
import { takeInheritance } from './recovery.js';
import { currentUser } from '../fleet/current-user.js';
import { runPlan, type Route } from './run-plan.js';
import { HostAccess } from '../access/host-access.js';

/** What a caller may say of how each host is run. */
export interface HostRunOptions {
  readonly dryRun?: boolean;
  /** Put unified diffs into the steps' `changes`. */
  readonly diff?: boolean;
  /** Send `step-output` events. */
  readonly liveOutput?: boolean;
  /** How long to wait for another run's lock on a host. */
  readonly lockWaitMs?: number;
  /** How long to try for a connection that was lost after the host was changed. */
  readonly reconnectMs?: number;
  readonly stop?: AbortSignal;
}

export interface HostRunSetting extends HostRunOptions {
  readonly job: string;
  readonly emit: Emit;
  /** Keeps secrets out of what is written in the host's state folder. */
  readonly mask: (text: string) => string;
  readonly route?: Route;
  readonly batching?: boolean;
  /** A rollback is what an operator does during a hold. */
  readonly despiteHold?: boolean;
}

export interface HostWork {
  readonly plan: Plan;
  /** The plan before it was narrowed to some of its steps. */
  readonly whole: Plan;
  /** `whole` is all that the top file gives this host. */
  readonly isComplete: boolean;
  /** The plan again, from the session's facts as they are now. */
  readonly recompile?: () => Promise<Plan | undefined>;
  /** For a plan that is not made from `whole`: ties its steps to the debts, and gives those that only pay one. */
  readonly tie?: (debts: Debts) => ReadonlySet<Step>;
}

/** What a run asks of each host's session. */
export function sessionForRun(
  { name, stateDir, login }: InventoryHost,
  { job, dryRun, lockWaitMs, reconnectMs, despiteHold, emit }: HostRunSetting,
): Omit<SessionOptions, 'name'> {
  const onActivity: SessionOptions['onActivity'] = (activity) =>
    emit({ type: 'host-activity', host: name, activity });
  if (dryRun) return { peek: { stateDir }, reconnectMs, onActivity };
  const lock = { who: `${currentUser()} (pid ${process.pid})`, waitMs: lockWaitMs, despiteHold };
  return { job: { id: job, stateDir, lock, silenceMs: 2 * login.silenceTimeoutMs }, reconnectMs, onActivity };
}

/** Takes one host through its plan. */
export async function runHost(
  { name: host }: InventoryHost,
  session: Session,
  { plan, whole, isComplete, recompile, tie }: HostWork,
  { job, dryRun = false, diff = false, liveOutput, emit, mask, stop, route, batching }: HostRunSetting,
): Promise<HostVerdict> {
  emit({ type: 'host-planned', host, steps: plan.length });
  const debts = new Debts(whole, { job, session, mask });
  for (const message of takeInheritance(session, debts, { job, dryRun, isComplete }))
    emit({ type: 'host-notice', host, message });
  const bench = new HostAccess(session, { dryRun, diff, holdsSecret: (text) => mask(text) !== text });
  const setting = {
    host,
    bench,
    debts,
    emit,
    stop,
    route,
    batching,
    liveOutput,
    recompile,
    onlyIfOwed: tie?.(debts),
  };
  const { status, changed, failed, fatal } = await runPlan(plan, setting);
  if (changed > 0 || (failed > 0 && bench.acts > 0))
    session.log(`job ${job} by ${currentUser()}: ${changed} changed, ${failed} failed`);
  return fatal ? verdictAfter(fatal) : { status, error: null };
}
