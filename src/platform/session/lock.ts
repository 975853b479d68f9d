import type { Hold, LockOwner } from './state-folder.js';
import type { SessionOptions } from './session.js';
import type { Connection } from './connection.js';
import { pause } from './pause.js';

const RETRY_EVERY_MS = 500;

/** Another run has the host's lock, or an operator has put the host on hold. */
export class LockedError extends Error {
  override readonly name = 'LockedError';

  constructor(
    readonly code: 'locked' | 'held',
    message: string,
  ) {
    super(message);
  }
}

export const describeLockOwner = ({ job, who }: LockOwner): string => `job ${job}${who && ` of ${who}`}`;

export function describeHold({ who, reason, since, until }: Hold): string {
  if (who === undefined) return 'held, by a record that is damaged';
  const end = until === undefined ? '' : ` until ${new Date(until).toISOString().replace(/\.\d+/, '')}`;
  return `held by ${who} since ${since ?? ''}${end}: ${reason ?? ''}`;
}

/**
 * Waits until a new connection has the lock, if the options ask for it. Throws a LockedError on a hold or a
 * timeout.
 */
export async function acquireLock(
  connection: Connection,
  { job, stopOpening, onActivity }: SessionOptions,
): Promise<void> {
  if (!job?.lock) return;
  const { waitMs = 0, despiteHold = false } = job.lock;
  const deadline = performance.now() + waitMs;
  let shown = '';
  for (;;) {
    const { hold, lockOwner } = connection.snapshot;
    if (hold && !despiteHold)
      throw new LockedError('held', `The host is ${describeHold(hold)}\n"tssh release" ends the hold.`);
    // Sessions of the same job share the lock, because one machine may have several inventory names.
    if (!lockOwner || lockOwner.job === job.id) break;
    const name = describeLockOwner(lockOwner);
    if (performance.now() >= deadline) {
      const advice =
        waitMs > 0 ? `Waited ${waitMs / 1000} s for it. Wait longer` : 'Wait for it with --lock-wait';
      throw new LockedError(
        'locked',
        `The host is locked by ${name}.\n${advice}, or break it with "tssh unlock".`,
      );
    }
    if (name !== shown) onActivity?.({ kind: 'waiting', detail: `for the lock of ${(shown = name)}` });
    await pause(Math.min(RETRY_EVERY_MS, deadline - performance.now()), stopOpening);
    await connection.tryLock();
  }
  if (shown) onActivity?.(null);
}

/** After a reconnect, throws unless the session has its lock back and no other run has had it in between. */
export function assertLockKept(
  { lockLost, snapshot: { lockOwner } }: Connection,
  { job }: SessionOptions,
): void {
  if (lockOwner && job?.lock)
    throw new LockedError(
      'locked',
      `The connection was lost, and ${describeLockOwner(lockOwner)} has the host now.`,
    );
  if (lockLost)
    throw new LockedError(
      'locked',
      'This run lost the host: "tssh unlock" broke its lock, or another run came between.',
    );
}
