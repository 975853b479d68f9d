import type { Facts } from '../api/facts.js';
import type { LockOwner, Hold, UndoEntry, StateFolderSnapshot, PendingReaction } from './state-folder.js';
import type { Command } from '../api/operation.js';
import type { Identity, Platform } from '../api/platform.js';
import type { Reply, Request } from './request.js';

/** What waits to be done in the state folder. It goes ahead of a request, and may be done twice. */
export interface DeferredCleanup {
  /** The keys of notes to remove. */
  readonly pendingReactions: readonly string[];
  /** Journals that have been read. */
  readonly journals: readonly number[];
  /** Dead sessions that have been reported. */
  readonly staleSessions: readonly string[];
}

export interface Attempt {
  /** The first operation's id. The others count up from it. */
  readonly firstId: number;
  /** Tells this session's ids from those of the job's other sessions on the host. Letters and digits. */
  readonly tag: string;
  /** When a lost shell may have had the request: the last operation that any shell began, or 0. */
  readonly begun?: number;
  /** How many bytes of each command's streams `onOutput` has had, by `out.ID` and `err.ID`. */
  readonly sent: Map<string, number>;
  readonly cleanup: DeferredCleanup;
}

/** A sentinel's last word. `trouble` is what failed as it reverted. */
export interface RevertResult {
  readonly reverted: boolean;
  readonly trouble: string;
}

/** What can be asked of a state folder. Each is one round trip, and may be done twice. */
export interface StateFolderCalls {
  addPendingReactions(reactions: readonly PendingReaction[], cleanup: DeferredCleanup): Promise<void>;
  /** The first verdict stands, the sentinel's own included. Returns once the sentinel has ended. */
  endRevertTimer(name: string, verdict: 'confirmed' | 'reverted'): Promise<RevertResult>;
  /** Gives those whose lock was broken. */
  unlock(): Promise<LockOwner[]>;
  hold(hold: Omit<Hold, 'until'>, forMs: number | undefined): Promise<void>;
  /** Gives the hold that was in force. */
  release(): Promise<Hold | undefined>;
  /** What a job changed here under this host's name, in order. Null if nothing is kept of it. */
  undoLog(job: string): Promise<UndoEntry[] | null>;
}

export interface CloseRequest {
  readonly cleanup: DeferredCleanup;
  /** A line for the host's own log. */
  readonly log?: string;
}

/** One shell on one connection: all that a platform must supply for its sessions to outlast connections. */
export interface Connection {
  readonly platform: Platform;
  readonly facts: Facts;
  readonly identity: Identity;
  /** Differs after a reboot. */
  readonly boot: string;
  readonly roundTrips: number;
  readonly isLost: boolean;
  /** As found on entering, or at the last `knock`. */
  readonly snapshot: StateFolderSnapshot;
  /** On resuming: the last operation that was begun, or 0. */
  readonly begun: number;
  /** On resuming: another run, or `tssh unlock`, has had the host since. */
  readonly lockLost: boolean;
  /** On resuming: the session's files are gone, so nothing tells what was begun. */
  readonly journalLost?: boolean;
  readonly stateFolder: StateFolderCalls;
  /** Tries for the lock again. */
  tryLock(): Promise<void>;
  exchange(request: Request, attempt: Attempt): Promise<Reply>;
  test(groups: readonly (readonly Command[])[], limitMs?: number): Promise<readonly (readonly number[])[]>;
  /** Tells an idle shell that its controller is still here. Waits for no answer. */
  heartbeat(): void;
  /** Does the last chores and leaves the state folder. With `surely`, it rejects unless that was seen to happen. */
  close(request: CloseRequest, awaitReply: boolean): Promise<void>;
}

/**
 * `first` and `resume` enter as the session's options say; `resume` also ends the session's earlier shells.
 * `witness` is a fresh login beside the session, which takes no part in it.
 */
export type ConnectionRole = 'first' | 'resume' | 'verification';

export type Connect = (role: ConnectionRole, signal: AbortSignal | undefined) => Promise<Connection>;
