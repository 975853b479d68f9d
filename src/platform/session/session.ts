import type { Command } from '../api/operation.js';
import type { HostInfo } from '../api/platform.js';
import type { Activity } from './activity.js';
import type { RevertResult } from './connection.js';
import type { Reply, Request, RevertTimer } from './request.js';
import type { Hold, LockOwner, PendingReaction, StateFolderSnapshot, UndoLog } from './state-folder.js';

/**
 * One run's access to one host. Each method that waits is one round trip. A lost connection is made again, and a
 * method rejects only when that fails: with a ConnectionError, or a LockedError if another run has the host.
 * The facts are read again with each connection.
 */
export interface Session extends HostInfo {
  readonly roundTrips: number;
  /** The host's boot id, which differs after a reboot. */
  readonly boot: string;
  /** Goes up with each new connection. Answers from before it may be out of date. */
  readonly epoch: number;
  readonly stateFolder: StateFolder;
  readonly revertTimers: RevertTimers;
  exchange(request: Request): Promise<Reply>;
  /** Runs each group's commands until one fails, and the next group only if none did. Gives each exit code. */
  test(groups: readonly (readonly Command[])[], limitMs?: number): Promise<readonly (readonly number[])[]>;
  /** Writes this line to the host's system log when the session closes. */
  log(line: string): void;
  close(): Promise<void>;
}

/** tssh's folder on the host: the lock, the hold, pending reactions and the undo logs. */
export interface StateFolder {
  /** What the folder held when the session opened. */
  readonly snapshot: StateFolderSnapshot;
  addPendingReactions(reactions: readonly PendingReaction[]): Promise<void>;
  /** Takes effect with the next request. */
  clearPendingReaction(key: string): void;
  /** Takes effect with the next request. */
  removeStaleSession(session: string): void;
  /** Gives the runs whose lock was broken. */
  unlock(): Promise<LockOwner[]>;
  hold(hold: Omit<Hold, 'until'>, forMs: number | undefined): Promise<void>;
  /** Gives the hold that was in force. */
  release(): Promise<Hold | undefined>;
  /** What a job changed under this host's inventory name, in order. Null if the host has no log of the job. */
  undoLog(job: string): Promise<UndoLog | null>;
}

/** Ends the revert timers that requests have armed. */
export interface RevertTimers {
  /** Keeps the change if a new login succeeds in time. Otherwise it is reverted, and `because` says why. */
  confirm(timer: RevertTimer): Promise<RevertResult & { readonly because?: string }>;
  revert(timer: RevertTimer): Promise<RevertResult>;
}

export interface SessionOptions {
  /** The inventory name, which is the fact `id`. */
  readonly name: string;
  /** Absent for a session that only reads: it writes nothing, not even the state folder. */
  readonly job?: {
    readonly id: string;
    readonly stateDir?: string;
    /** The shell ends itself when its controller has been silent for this long. */
    readonly silenceMs?: number;
    readonly lock?: { readonly who: string; readonly waitMs?: number; readonly despiteHold?: boolean };
  };
  /** Makes a session that only reads also read the state folder. */
  readonly peek?: { readonly stateDir?: string };
  /** How long to keep trying to reconnect. */
  readonly reconnectMs?: number;
  readonly onActivity?: (activity: Activity | null) => void;
  /** Aborts a session that is still opening, and reconnects for requests that only read. */
  readonly stopOpening?: AbortSignal;
  /** Drops the connection. Commands that have started go on. */
  readonly abandon?: AbortSignal;
}
