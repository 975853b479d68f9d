import type { PlatformPath } from 'node:path';
import type { AccountManager, Group, User } from './accounts.js';
import type { Activity } from '../session/activity.js';
import type { Facts, PlatformName } from './facts.js';
import type { FileEntry, FileTimes, Newline } from './files.js';
import type { StateFolderCalls, RevertResult } from '../session/connection.js';
import type { StateFolderSnapshot, PendingReaction } from '../session/state-folder.js';
import type { Command, CommandOutput, Operation, OperationResult, RunCommand } from './operation.js';
import type { PackageManager } from './packages.js';
import type { Ask, ProbeOutput, Probe } from './probe.js';
import type { Registry } from './registry.js';
import type { ServiceManager } from './services.js';

/** All that a kind of host must supply. State functions are written against this and nothing else. */
export interface Platform {
  readonly name: PlatformName;
  readonly paths: PlatformPath;
  /** Equal for all the spellings of one path. */
  readonly foldPath: (path: string) => string;
  /** The line end of new text files. */
  readonly newline: Newline;
  /** Keyed by path. */
  readonly files: {
    readonly entry: Probe<FileEntry | null>;
    /** Null for all but a readable regular file. */
    readonly hash: Probe<string | null>;
    readonly bytes: Probe<Uint8Array | null>;
    /** The relative names of all below a directory, across no link or mount. Null if not all can be listed. */
    readonly below: Probe<readonly string[] | null>;
  };
  /** Keyed by `N PATH`: the Nth `PIECE_BYTES` of a file, or what there is of them. */
  readonly piece: Probe<Uint8Array>;
  /** Keyed by name or number. */
  readonly accounts: { readonly user: Probe<User | null>; readonly group: Probe<Group | null> };
  /** Whether a change to this path may give those probes other answers. */
  bearsOnAccounts(path: string): boolean;
  accountManager(ask: Ask): AccountManager;
  /** Keyed by an argv as JSON. */
  readonly query: Probe<CommandOutput>;
  /** Keyed by a program's name: whether it is on the path. */
  readonly program: Probe<boolean>;
  /** Runs a command that only reads, in its context. */
  inspect(ask: Ask, command: Command, login: Pick<Session, 'facts' | 'identity'>): Promise<CommandOutput>;
  /** The file that gives names to addresses. */
  hostsFile(facts: Facts): string;
  /** Each throws a HostError where the host has no manager that tssh knows. */
  packages(ask: Ask, facts: Facts): PackageManager;
  services(ask: Ask, facts: Facts): ServiceManager;
  registry(ask: Ask): Registry;
  /** Sets the times of a file, which is created if need be. */
  touch(path: string, times: FileTimes): readonly RunCommand[];
  /** One line for `tssh plan`. */
  describe(operation: Operation): string;
}

export interface ProbeBatch {
  readonly probe: Probe;
  readonly keys: readonly string[];
}

/** A sentinel on the host, which reverts one step's change unless that is confirmed. */
export interface RevertTimer {
  /** One word, unique in the session. */
  readonly name: string;
  readonly timeoutMs: number;
}

/** Whose operations they are. With it, the host keeps what file operations replace. */
export interface OperationContext {
  /** Names the step to a later run. */
  readonly step: string;
  /** Noted on the host before the first operation. */
  readonly pendingReactions?: readonly PendingReaction[];
  /** The note that is paid if the request's only operation, a command, succeeds. */
  readonly clears?: string;
  /** Set up before the first operation, and taught to undo each. */
  readonly revertTimer?: RevertTimer;
  /** These are taught to repeat each command. */
  readonly replayFor?: readonly RevertTimer[];
}

export interface Request {
  readonly intent?: OperationContext;
  /** Where steps share the request: each operation's own intent. `intent` then has the notes of them all. */
  readonly intents?: ReadonlyMap<Operation, OperationContext>;
  /** Carried out in order, up to the first that does not succeed. */
  readonly operations: readonly Operation[];
  /** Answered after the operations, however those went. */
  readonly batches: readonly ProbeBatch[];
  /** The time that each command may take. */
  readonly limitMs?: number;
  /** Given all that the commands print, in order, while they run. */
  readonly onOutput?: (stream: 'stdout' | 'stderr', bytes: Buffer) => void;
  /** Where more than this is printed between two looks, `onOutput` gets only the end. */
  readonly outputBytesAtOnce?: number;
}

export interface Reply {
  /** One for each operation that was started. */
  readonly results: readonly OperationResult[];
  readonly printed: readonly ProbeOutput[];
}

/** Who the shell runs as. */
export interface Identity {
  readonly uid: number;
  readonly gid: number;
  readonly umask: number;
  /** The login's own LC_ALL, or nothing. */
  readonly locale: string;
  /** Where commands start. */
  readonly cwd: string;
}

/**
 * One run's hold on one host. Each method that waits is one round trip. A lost connection is made anew, and a
 * method rejects only when that fails: with a ConnectionError, or a LockedError if another run has the host.
 */
export interface Session {
  readonly platform: Platform;
  /** Read again with each connection. */
  readonly facts: Facts;
  readonly identity: Identity;
  readonly roundTrips: number;
  /** Differs after a reboot. */
  readonly boot: string;
  /** Goes up with each new connection, after which nothing that was read can be relied on. */
  readonly epoch: number;
  /** What the state folder held when the session opened. */
  readonly ledger: StateFolderSnapshot;
  exchange(request: Request): Promise<Reply>;
  /** Runs each group's commands until one fails, and the next group only if none did. Gives each exit code. */
  test(groups: readonly (readonly Command[])[], limitMs?: number): Promise<readonly (readonly number[])[]>;
  errand<Result>(
    work: (errands: Omit<StateFolderCalls, 'owe' | 'decide'>) => Promise<Result>,
  ): Promise<Result>;
  owe(notes: readonly PendingReaction[]): Promise<void>;
  /** Removes a note, with the next request. */
  settle(key: string): void;
  /** Removes what a dead session left, with the next request. */
  sweep(session: string): void;
  /** Leaves this line in the host's own log, on closing. */
  log(line: string): void;
  /** Keeps a guarded change if a fresh login succeeds in time. If none does, `because` says why. */
  confirm(revertTimer: RevertTimer): Promise<RevertResult & { readonly because?: string }>;
  revert(revertTimer: RevertTimer): Promise<RevertResult>;
  close(): Promise<void>;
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
  /** Has a session that only reads look into the state folder. */
  readonly peek?: { readonly stateDir?: string };
  /** How long to try for a lost connection. */
  readonly reconnectMs?: number;
  readonly onActivity?: (activity: Activity | null) => void;
  /** Gives up a session that is not open yet. */
  readonly stopOpening?: AbortSignal;
  /** Drops the connection. Commands that have started go on. */
  readonly abandon?: AbortSignal;
}
