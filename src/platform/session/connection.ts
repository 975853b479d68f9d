import type { Facts } from '../api/facts.js';
import type {
  LockOwner,
  Hold,
  UndoLog,
  StateFolderSnapshot,
  PendingReaction,
  ProjectText,
} from './state-folder.js';
import type { Command } from '../api/operation.js';
import type { Identity, Platform } from '../api/platform.js';
import type { NewLogin, Reply, Request } from './request.js';

/** Deletions in the state folder that are sent ahead of a request. They are safe to repeat. */
export interface DeferredCleanup {
  /** The keys of the pending reactions to clear. */
  readonly pendingReactions: readonly string[];
  /** The ids of commands whose results the controller has read. */
  readonly journals: readonly number[];
  /** The names of stale sessions that have been reported to the operator. */
  readonly staleSessions: readonly string[];
}

/** What a connection needs in order to send a request, or to send it again after a reconnect. */
export interface Attempt {
  /** The first operation's id. The others count up from it. */
  readonly firstId: number;
  /** Letters and digits that make backup names unique among the job's sessions on one host. */
  readonly tag: string;
  /** Set only when the request is sent again: the id of the last operation that any shell began, or 0. */
  readonly begun?: number;
  /** How many bytes of each command's output `onOutput` has been given, keyed by `out.ID` and `err.ID`. */
  readonly sent: Map<string, number>;
  readonly cleanup: DeferredCleanup;
}

/** How a revert timer ended. `trouble` has the errors from reverting, or is empty. */
export interface RevertResult {
  readonly reverted: boolean;
  readonly trouble: string;
}

/** The calls on a state folder over one connection. Each is one round trip, and is safe to repeat. */
export interface StateFolderCalls {
  addPendingReactions(reactions: readonly PendingReaction[], cleanup: DeferredCleanup): Promise<void>;
  saveProject(record: ProjectText): Promise<void>;
  /** Confirms or reverts, and returns once the timer has ended. A timer that has already expired stays reverted. */
  endRevertTimer(name: string, verdict: 'confirmed' | 'reverted'): Promise<RevertResult>;
  /** Breaks the lock, and returns its owners. */
  unlock(): Promise<LockOwner[]>;
  hold(hold: Omit<Hold, 'until'>, forMs: number | undefined): Promise<void>;
  /** Ends the hold, and returns it. */
  release(): Promise<Hold | undefined>;
  /** What a job changed under this host's inventory name, in order. Null if the host has no undo log of the job. */
  undoLog(job: string): Promise<UndoLog | null>;
}

export interface CloseRequest {
  readonly cleanup: DeferredCleanup;
  /** A line for the host's own log. */
  readonly log?: string;
}

/** One shell on one connection. A platform implements this, and `openSession` adds reconnecting on top. */
export interface Connection {
  readonly platform: Platform;
  readonly facts: Facts;
  readonly identity: Identity;
  /** The host's boot id, which differs after a reboot. */
  readonly boot: string;
  readonly roundTrips: number;
  readonly isLost: boolean;
  /** What the state folder held at the handshake, or at the last `tryLock`. */
  readonly snapshot: StateFolderSnapshot;
  /** After a reconnect: the id of the last operation that was begun, or 0. */
  readonly begun: number;
  /** After a reconnect: `tssh unlock` or another run has taken the lock in the meantime. */
  readonly lockLost: boolean;
  /** After a reconnect: the session's files are gone, so it is unknown what was begun. */
  readonly journalLost?: boolean;
  readonly stateFolder: StateFolderCalls;
  /** Tries again to take the lock, and updates `snapshot`. */
  tryLock(): Promise<void>;
  exchange(request: Request, attempt: Attempt): Promise<Reply>;
  test(groups: readonly (readonly Command[])[], limitMs?: number): Promise<readonly (readonly number[])[]>;
  /** Ends the connection. The request in flight rejects with `error`. */
  drop(error: Error): void;
  /** Tells an idle shell that its controller is still here. Waits for no answer. */
  heartbeat(): void;
  /** Does the cleanup and deregisters the session. With `awaitReply`, it rejects unless the host confirms that. */
  close(request: CloseRequest, awaitReply: boolean): Promise<void>;
}

/**
 * Why a connection is made. `first` opens the session. `resume` replaces a lost connection, and kills the
 * session's earlier shells. `verification` is the login that confirms a revert timer: it does not register or
 * lock.
 */
export type ConnectionRole = 'first' | 'resume' | 'verification';

export type Connect = (
  role: ConnectionRole,
  signal: AbortSignal | undefined,
  login?: NewLogin,
) => Promise<Connection>;
