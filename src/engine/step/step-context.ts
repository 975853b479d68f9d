import type { Step } from '../../compile/model/plan.js';
import type { Operation, OperationResult } from '../../platform/api/operation.js';
import type { ProbeQuery } from '../../platform/api/probe.js';
import type { Activity } from '../../platform/session/activity.js';
import { isFatal } from '../../platform/session/errors.js';
import type { OperationContext, Request } from '../../platform/session/request.js';
import type { Change } from '../../resources/api/verdict.js';
import type { HostAccess } from '../access/host-access.js';
import type { ChangeTracker } from './change-tracker.js';
import type { CheckResult } from './check.js';
import { addReloadsFor } from './definition-reloads.js';
import type { Gate } from './gate.js';

/** A view shows only the last lines, so a command that floods its output need not fill the connection. */
const OUTPUT_BYTES_AT_ONCE = 32 * 1024;

/** All that running a step needs. The step loop makes it, and passes it down as an argument. */
export interface StepContext {
  /** The host on which the step runs: its own, or its `delegate`. */
  readonly access: HostAccess;
  readonly stop: AbortSignal | undefined;
  /** Runs the step's check, or gives its prefetched result. */
  readonly check: (step: Step) => Promise<CheckResult>;
  /** Queries of the next step, which the request of this step's change can answer too. */
  readonly queriesAfter: (step: Step) => readonly ProbeQuery[];
  /** Whether the step's guard has just run with its neighbours', and did not stop it. */
  readonly hasPassedGuard: (step: Step) => boolean;
  /** Whether a step that it requires or watches has changed something, or in a dry run would. */
  readonly hasChangedRequisite: (step: Step) => boolean;
  readonly trackerOf: (step: Step) => ChangeTracker;
  readonly onOutput: Request['onOutput'];
  readonly onActivity: (activity: Activity | null) => void;
  readonly gate?: Gate;
}

/** A change, and the steps that it is made for. Packages of several steps share one. */
export interface StepChange {
  readonly steps: readonly Step[];
  readonly change: Change;
  /** What the check read. The same request asks again, for the check afterwards. */
  readonly queries: readonly ProbeQuery[];
  /** The `after` of an earlier change named it. */
  readonly follows?: boolean;
}

/** Carries out changes in one request, in order, and returns the results of each. Every change to a host passes here. */
export async function sendChanges(
  changes: readonly StepChange[],
  { access, trackerOf, queriesAfter, onOutput, gate }: StepContext,
  limitMs?: number,
): Promise<(readonly OperationResult[])[]> {
  if (gate) await gate.pass(changes, access);
  const { session } = access;
  const contexts = new Map<Operation, OperationContext>();
  const knownHashes = access.knownHashes(changes.flatMap(({ change }) => change.operations));
  for (const { steps, change } of changes) {
    const ofSteps = await Promise.all(steps.map((step) => trackerOf(step).contextOn(session, change)));
    const reloads: OperationContext = {
      step: '',
      pendingReactions: addReloadsFor(change.operations, access),
    };
    const context = [...ofSteps, reloads].reduce((first, next) => ({
      ...first,
      projectLog: [...(first.projectLog ?? []), ...(next.projectLog ?? [])],
      pendingReactions: [...(first.pendingReactions ?? []), ...(next.pendingReactions ?? [])],
    }));
    const full = { ...context, knownHashes, skipsBackups: access.mode.skipsBackups };
    for (const operation of change.operations) contexts.set(operation, full);
  }
  const record = ({ steps, change }: StepChange, results?: readonly OperationResult[]): void => {
    for (const step of steps) trackerOf(step).record(change, results);
  };

  // Another step's reads must not use up this one's time.
  const last = limitMs === undefined ? changes.at(-1)?.steps.at(-1) : undefined;
  const { roundTrips } = session;
  try {
    const results = await access.act(
      changes.flatMap(({ change }) => change.operations),
      [...changes.flatMap(({ queries }) => queries), ...(last ? queriesAfter(last) : [])],
      { contexts, limitMs, onOutput, outputBytesAtOnce: OUTPUT_BYTES_AT_ONCE },
    );
    // A host that lost its journal gives one result for the whole request, and any change may have begun.
    const lost = results.find((result) => result.status === 'failed' && result.unknown);
    let next = 0;
    return changes.map((each) => {
      const own = results.slice(next, (next += each.change.operations.length));
      record(each, lost ? undefined : own);
      return lost ? [lost] : own;
    });
  } catch (error) {
    // Without a new round trip, the request could not be built, and nothing was sent.
    if (isFatal(error) || session.roundTrips > roundTrips) for (const each of changes) record(each);
    throw error;
  }
}
