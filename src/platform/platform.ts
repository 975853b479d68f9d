import type { PlatformPath } from 'node:path';
import type { AccountManager, Group, User } from './accounts.js';
import type { Facts, PlatformName } from './facts.js';
import type { FileEntry, Newline } from './files.js';
import type { Command, CommandOutput, Operation, OperationResult } from './operation.js';
import type { PackageManager } from './packages.js';
import type { Ask, Printed, Probe } from './probe.js';
import type { ServiceManager } from './services.js';

/** All that a kind of host must supply. State functions are written against this and nothing else. */
export interface Platform {
  readonly name: PlatformName;
  readonly paths: PlatformPath;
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
  /** One line for `tssh plan`. */
  describe(operation: Operation): string;
}

export interface ProbeBatch {
  readonly probe: Probe;
  readonly keys: readonly string[];
}

export interface Request {
  /** Carried out in order, up to the first that does not succeed. */
  readonly operations: readonly Operation[];
  /** Answered after the operations, however those went. */
  readonly batches: readonly ProbeBatch[];
  /** The time that each command may take. */
  readonly limitMs?: number;
  /** Given all that the commands print, in order, while they run. */
  readonly onOutput?: (stream: 'stdout' | 'stderr', bytes: Buffer) => void;
}

export interface Reply {
  /** One for each operation that was started. */
  readonly results: readonly OperationResult[];
  readonly printed: readonly Printed[];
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

/** One shell on one host. Each method is one round trip, and rejects with a ConnectionError if the shell is lost. */
export interface Session {
  readonly platform: Platform;
  readonly facts: Facts;
  readonly identity: Identity;
  readonly roundTrips: number;
  exchange(request: Request): Promise<Reply>;
  /** Runs each group's commands until one fails, and the next group only if none did. Gives each exit code. */
  test(groups: readonly (readonly Command[])[], limitMs?: number): Promise<readonly (readonly number[])[]>;
  close(): Promise<void>;
}

export interface SessionOptions {
  /** The inventory name, which is the fact `id`. */
  readonly name: string;
  /** Absent for a session that only reads: it writes nothing, not even the state folder. */
  readonly job?: { readonly id: string; readonly stateDir?: string };
  /** Gives up a session that is not open yet. */
  readonly stopOpening?: AbortSignal;
  /** Drops the connection. Commands that have started go on. */
  readonly abandon?: AbortSignal;
}
