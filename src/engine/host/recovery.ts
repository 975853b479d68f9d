import type { DefinitionCache } from '../../platform/api/services.js';
import { describeHold, describeLockOwner } from '../../platform/session/lock.js';
import type { StateFolder } from '../../platform/session/session.js';
import type { PendingReaction, StaleSession } from '../../platform/session/state-folder.js';
import type { PendingReactions } from '../step/pending-reactions.js';

export interface RecoveryOptions {
  readonly job: string;
  readonly dryRun: boolean;
  /** The plan is all that the top file gives this host, so a step that it lacks has been removed. */
  readonly isComplete: boolean;
  /** Without it, a pending reaction that names its state never expires. */
  readonly states?: StatesOfRun;
  /** The service manager's reloads that are pending. They belong to no step. */
  readonly reloads?: readonly DefinitionCache[];
}

export interface StatesOfRun {
  isCompiled(sls: string): boolean;
  isInTree(sls: string): boolean;
}

/** Takes up what earlier runs left in a host's state folder. Returns the notices for the operator. */
export function recover(
  stateFolder: StateFolder,
  pending: PendingReactions,
  options: RecoveryOptions,
): string[] {
  const { job, dryRun, reloads = [] } = options;
  const { pendingReactions, staleSessions, hold, lockOwner } = stateFolder.snapshot;
  const isDone = (reaction: PendingReaction): boolean =>
    staleSessions.some((stale) => hasRun(stale, reaction));
  // This job's own entries come from another inventory name of the same machine, whose run will see to them.
  const earlier = pendingReactions.filter(
    (reaction) => reaction.job !== job && !reloads.some(({ key }) => key === reaction.key),
  );
  for (const { key } of earlier.filter(isDone)) stateFolder.clearPendingReaction(key);
  for (const { session } of staleSessions) stateFolder.removeStaleSession(session);

  const withoutStep = pending.inherit(earlier.filter((reaction) => !isDone(reaction)));
  const expired = withoutStep.filter((reaction) => hasExpired(reaction, options));
  const elsewhere = options.isComplete ? withoutStep.filter((reaction) => !expired.includes(reaction)) : [];
  for (const { key } of expired) stateFolder.clearPendingReaction(key);
  return [
    ...(dryRun && hold ? [`An apply would be refused: the host is ${describeHold(hold)}`] : []),
    ...(dryRun && lockOwner ? [`The host is being changed by ${describeLockOwner(lockOwner)}.`] : []),
    ...staleSessions.flatMap(describeUnseenEnds),
    ...reloads.map(
      ({ title }) =>
        `An earlier run changed a unit file, so ${dryRun ? 'an apply would end' : 'this run ends'} with "${title}".`,
    ),
    ...expired.map(
      ({ step = '', job: cause }) =>
        `A reaction of ${step} was pending${cause ? ` since job ${cause}` : ''}, but the states no longer have that ` +
        `step. It ${dryRun ? 'would expire' : 'has expired'}: restart it by hand if it still matters.`,
    ),
    ...elsewhere.map(({ key, step, job: cause = '', sls = '' }) =>
      step === undefined
        ? 'A reaction is pending, and its record is damaged, as when the disk was full. The next apply that has its ' +
          `step runs it. If that step is gone, remove owed/${key} from the state folder.`
        : `A reaction of ${step} is pending since job ${cause}. Apply with --state ${sls} to run it.`,
    ),
  ];
}

/**
 * Removes what the dead sessions of other runs left on a delegate, which may never be a target. Returns the notices.
 * A session that had the lock stays for the next run that takes it, since its journals may settle a pending reaction.
 */
export function recoverDelegate(stateFolder: StateFolder, job: string): string[] {
  const dead = stateFolder.snapshot.staleSessions.filter((stale) => stale.job !== job && stale.who === '');
  for (const { session } of dead) stateFolder.removeStaleSession(session);
  return dead.flatMap(describeUnseenEnds);
}

/** Whether the step of a pending reaction, which this run's plan lacks, is gone for good. */
function hasExpired({ step, sls }: PendingReaction, { isComplete, states }: RecoveryOptions): boolean {
  // A damaged record may belong to any state, also one that only --state applies.
  if (step === undefined) return false;
  if (sls === undefined) return isComplete;
  return states !== undefined && (states.isCompiled(sls) || (isComplete && !states.isInTree(sls)));
}

/**
 * Whether the journals show that the reaction's command succeeded after its run had died. A record that another job
 * has written since is for a later change, which that command did not see.
 */
const hasRun = (stale: StaleSession, { key, job }: PendingReaction): boolean =>
  stale.journals.some(
    ({ header: { pays } = {}, ending }) =>
      pays?.key === key &&
      job !== undefined &&
      [stale.job, pays.job].includes(job) &&
      ending !== '' &&
      pays.good.includes(Number(ending)),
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
