import { describeHold, describeLockOwner } from '../../platform/session/lock.js';
import type { StaleSession } from '../../platform/session/state-folder.js';
import type { Session } from '../../platform/session/session.js';
import type { Debts } from '../step/pending-reactions.js';

export interface InheritanceSetting {
  readonly job: string;
  readonly dryRun: boolean;
  /** The plan is all that the top file gives this host, so a step that it lacks is gone. */
  readonly isComplete: boolean;
}

/** Takes on what earlier runs left in a host's state folder. Gives what the operator should be told of it. */
export function takeInheritance(
  session: Session,
  debts: Debts,
  { job, dryRun, isComplete }: InheritanceSetting,
): string[] {
  const { pendingReactions, staleSessions, hold, lockOwner } = session.stateFolder.snapshot;
  const paid = new Set(staleSessions.flatMap(notesPaidBy));
  // This job's own notes are those of another name of this machine.
  const earlier = pendingReactions.filter((note) => note.job !== job);
  for (const { key } of earlier) if (paid.has(key)) session.stateFolder.clearPendingReaction(key);
  for (const leftover of staleSessions) session.stateFolder.removeStaleSession(leftover.session);

  const strays = debts.inherit(earlier.filter(({ key }) => !paid.has(key)));
  const gone = isComplete ? strays : [];
  for (const { key } of gone) session.stateFolder.clearPendingReaction(key);
  return [
    ...(dryRun && hold ? [`An apply would be refused: the host is ${describeHold(hold)}`] : []),
    ...(dryRun && lockOwner ? [`The host is being changed by ${describeLockOwner(lockOwner)}.`] : []),
    ...staleSessions.flatMap(endingsOf),
    ...gone.map(
      ({ step = 'a step whose note is damaged', job: cause }) =>
        `A reaction of ${step} was owed${cause ? ` since job ${cause}` : ''}, but the states no longer have that ` +
        `step. The debt ${dryRun ? 'would expire' : 'has expired'}: restart it by hand if it still matters.`,
    ),
  ];
}

const notesPaidBy = ({ journals }: StaleSession): string[] =>
  journals.flatMap(({ header, ending }) =>
    ending !== '' && header?.pays?.good.includes(Number(ending)) ? [header.pays.key] : [],
  );

function endingsOf(leftover: StaleSession): string[] {
  return leftover.journals.flatMap(({ header, ending }) => {
    const step = header?.step ?? 'a step whose record is damaged';
    const start = `An earlier run, ${describeLockOwner(leftover)}, did not see the end of ${step}.`;
    if (!header?.guard) {
      return `${start} ${/^\d+$/.test(ending) ? `Its command ended with exit ${ending}.` : 'Its outcome is unknown.'}`;
    }
    if (ending === 'confirmed') return [];
    return `${start} ${ending === 'reverted' ? 'The host reverted its change.' : 'Its change was neither confirmed nor reverted.'}`;
  });
}
