import type { Operation, OperationResult } from '../api/operation.js';
import type { Probe, ProbeOutput } from '../api/probe.js';
import type { PendingReaction, ProjectText } from './state-folder.js';

export interface ProbeBatch {
  readonly probe: Probe;
  readonly keys: readonly string[];
}

/** Where and as whom to log in after a change, if that differs from before. */
export interface NewLogin {
  readonly port?: number;
  readonly user?: string;
}

/** A process on the host that reverts a change unless a new login confirms it in time. */
export interface RevertTimer {
  /** One word, unique in the session. */
  readonly name: string;
  readonly timeoutMs: number;
  readonly login?: NewLogin;
}

/** The step that an operation belongs to, and what the host must record before it starts the operation. */
export interface OperationContext {
  /** Names the step in the journal, for a later run's messages. */
  readonly step: string;
  /** Written to the state folder before the step's first operation. */
  readonly pendingReactions?: readonly PendingReaction[];
  /** Appended to the project's log before the step's first operation. */
  readonly projectLog?: readonly ProjectText[];
  /** For a delegated step: those that its own host has recorded. Only the undo log gets them, for a rollback to name. */
  readonly reactionsElsewhere?: readonly PendingReaction[];
  /** The pending reaction that is done if the request's only operation, a command, succeeds. */
  readonly clears?: Pick<PendingReaction, 'key' | 'job'>;
  /** Armed before the step's first operation. It restores the step's files, and runs its commands' `undo`. */
  readonly revertTimer?: RevertTimer;
  /** The armed timers whose change this step reacts to. They undo or replay its commands. */
  readonly replayFor?: readonly RevertTimer[];
  /** The hash of the file at an operation's path, where the controller has read it. Its backup is not hashed again. */
  readonly knownHashes?: ReadonlyMap<Operation, string>;
  /** The operations get no backup and no undo entry. */
  readonly skipsBackups?: boolean;
}

/** What one round trip asks of a host. */
export interface Request {
  /** Carried out in order, up to the first that does not succeed. */
  readonly operations: readonly Operation[];
  /** The operations of one step share one context. Without one, the host keeps no backup of what is replaced. */
  readonly contexts?: ReadonlyMap<Operation, OperationContext>;
  /** Answered after the operations, however those went. */
  readonly batches: readonly ProbeBatch[];
  /** The time that the request may take. Its commands share it. */
  readonly limitMs?: number;
  /** Given all that the commands print, in order, while they run. If it returns a promise, the host waits for that. */
  readonly onOutput?: (stream: 'stdout' | 'stderr', bytes: Buffer) => Promise<void> | void;
  /** If a command prints more than this between two polls, `onOutput` gets only the end. */
  readonly outputBytesAtOnce?: number;
}

export interface Reply {
  /** One for each operation that was started. */
  readonly results: readonly OperationResult[];
  /** One for each probe batch. */
  readonly printed: readonly ProbeOutput[];
}

/** The distinct contexts of a request's operations. */
export const contextsOf = ({ operations, contexts }: Request): OperationContext[] => [
  ...new Set(operations.flatMap((operation) => contexts?.get(operation) ?? [])),
];
