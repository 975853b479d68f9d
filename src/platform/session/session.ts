import type { Command } from '../api/operation.js';
import type { HostInfo } from '../api/platform.js';
import type { Activity } from './activity.js';
import type { NewLogin, Reply, Request, RevertTimer } from './request.js';
import type {
  Hold,
  LockOwner,
  PendingReaction,
  ProjectText,
  StateFolderSnapshot,
  UndoLog,
} from './state-folder.js';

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
  /** Cuts the connection as a network fault would. The session then reconnects. */
  dropConnection(): void;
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
  /** Replaces a project's record, and then removes its log. */
  saveProject(record: ProjectText): Promise<void>;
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
  /**
   * Keeps the change if a verification login succeeds in time, and the session then goes on with that login.
   * Otherwise the caller must revert: `because` says why no login worked, and is absent if the timer had expired.
   */
  confirm(timer: RevertTimer): Promise<{ readonly confirmed: boolean; readonly because?: string }>;
  /** Gives the errors from reverting, or empty text. */
  revert(timer: RevertTimer): Promise<string>;
  /** Ends a timer under which nothing changed. */
  cancel(timer: RevertTimer): Promise<void>;
  /** Tries a verification login for that long. Gives the reason if none works. */
  whyUnreachable(timeoutMs: number): Promise<string | undefined>;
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
  /** Called when a confirmed change has given the host a new login. */
  readonly onNewLogin?: (login: NewLogin) => void;
  /** Aborts a session that is still opening, and reconnects for requests that only read. */
  readonly stopOpening?: AbortSignal;
  /** Drops the connection. Commands that have started go on. */
  readonly abandon?: AbortSignal;
}
