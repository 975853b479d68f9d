import { describeHold, describeLockOwner } from '../../platform/session/lock.js';
import type { StateFolder } from '../../platform/session/session.js';
import type { StaleSession } from '../../platform/session/state-folder.js';
import type { PendingReactions } from '../step/pending-reactions.js';

export interface RecoveryOptions {
  readonly job: string;
  readonly dryRun: boolean;
  /** The plan is all that the top file gives this host, so a step that it lacks has been removed. */
  readonly isComplete: boolean;
}

/** Takes up what earlier runs left in a host's state folder. Returns the notices for the operator. */
export function recover(
  stateFolder: StateFolder,
  pending: PendingReactions,
  { job, dryRun, isComplete }: RecoveryOptions,
): string[] {
  const { pendingReactions, staleSessions, hold, lockOwner } = stateFolder.snapshot;
  const done = new Set(staleSessions.flatMap(reactionsRunBy));
  // This job's own entries come from another inventory name of the same machine, whose run will see to them.
  const earlier = pendingReactions.filter((reaction) => reaction.job !== job);
  for (const { key } of earlier) if (done.has(key)) stateFolder.clearPendingReaction(key);
  for (const { session } of staleSessions) stateFolder.removeStaleSession(session);

  const withoutStep = pending.inherit(earlier.filter(({ key }) => !done.has(key)));
  const expired = isComplete ? withoutStep : [];
  for (const { key } of expired) stateFolder.clearPendingReaction(key);
  return [
    ...(dryRun && hold ? [`An apply would be refused: the host is ${describeHold(hold)}`] : []),
    ...(dryRun && lockOwner ? [`The host is being changed by ${describeLockOwner(lockOwner)}.`] : []),
    ...staleSessions.flatMap(describeUnseenEnds),
    ...expired.map(
      ({ step = 'a step whose record is damaged', job: cause }) =>
        `A reaction of ${step} was pending${cause ? ` since job ${cause}` : ''}, but the states no longer have that ` +
        `step. It ${dryRun ? 'would expire' : 'has expired'}: restart it by hand if it still matters.`,
    ),
  ];
}

/** The pending reactions whose command succeeded after its run had died, as the journals show. */
const reactionsRunBy = ({ journals }: StaleSession): string[] =>
  journals.flatMap(({ header, ending }) =>
    ending !== '' && header?.pays?.good.includes(Number(ending)) ? [header.pays.key] : [],
  );

/** Says how each command and revert timer of a dead run ended. */
function describeUnseenEnds(stale: StaleSession): string[] {
  return stale.journals.flatMap(({ header, ending }) => {
    const step = header?.step ?? 'a step whose record is damaged';
    const start = `An earlier run, ${describeLockOwner(stale)}, did not see the end of ${step}.`;
    const isRevertTimer = header?.guard;
    if (!isRevertTimer)
      return `${start} ${/^\d+$/.test(ending) ? `Its command ended with exit ${ending}.` : 'Its outcome is unknown.'}`;
    if (ending === 'confirmed') return [];
    return `${start} ${ending === 'reverted' ? 'The host reverted its change.' : 'Its change was neither confirmed nor reverted.'}`;
  });
}
