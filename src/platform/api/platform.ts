import type { PlatformPath } from 'node:path';
import type { LoginProof } from '../../transport/transport.js';
import type { AccountManager, Group, User } from './accounts.js';
import type { Facts, PlatformName } from './facts.js';
import type { FileEntry, FileTimes, Newline } from './files.js';
import type { Command, CommandOutput, Operation, RunCommand } from './operation.js';
import type { PackageManager } from './packages.js';
import type { Ask, Probe } from './probe.js';
import type { Registry } from './registry.js';
import type { ServiceManager, UserAccess } from './services.js';

/**
 * What one kind of host (POSIX or Windows) must supply. `createHost` builds the `Host` of state functions on
 * it.
 */
export interface Platform {
  readonly name: PlatformName;
  readonly paths: PlatformPath;
  /** Gives the same string for all spellings of one path. */
  readonly foldPath: (path: string) => string;
  /** The line end of new text files. */
  readonly newline: Newline;
  /** Keyed by path. */
  readonly files: {
    readonly entry: Probe<FileEntry | null>;
    /** The SHA-256, or null unless the path is a readable regular file. */
    readonly hash: Probe<string | null>;
    readonly bytes: Probe<Uint8Array | null>;
    /** The first `HEAD_BYTES`, which are few enough to ask for before the file's size is known. */
    readonly head: Probe<Uint8Array | null>;
    /**
     * The relative names of everything below a directory, crossing no symlink and staying on its device. Null
     * if the list is incomplete.
     */
    readonly below: Probe<readonly string[] | null>;
    /** The mount points at and below a path, bind mounts and mounted files included. */
    readonly mounts: Probe<readonly string[]>;
  };
  /** Keyed by `N PATH`: piece number N of a file. A piece has `PIECE_BYTES`, except the last. */
  readonly piece: Probe<Uint8Array>;
  /** Keyed by name or number. */
  readonly accounts: { readonly user: Probe<User | null>; readonly group: Probe<Group | null> };
  /** Whether changing this path may change the answers of the `accounts` probes. */
  bearsOnAccounts(path: string): boolean;
  accountManager(ask: Ask, facts: Facts): AccountManager;
  /** Keyed by an argv as JSON. */
  readonly query: Probe<CommandOutput>;
  /** Keyed by a program's name: whether it is on the path. */
  readonly program: Probe<boolean>;
  /** Runs a command that only reads, in its context. */
  inspect(ask: Ask, command: Command, login: Pick<HostInfo, 'facts' | 'identity'>): Promise<CommandOutput>;
  /** The path of the hosts file, such as /etc/hosts. */
  hostsFile(facts: Facts): string;
  /** Each throws a HostError where the host has no manager that tssh knows. */
  packages(ask: Ask, facts: Facts): PackageManager;
  services(ask: Ask, facts: Facts, user?: UserAccess): ServiceManager;
  registry(ask: Ask): Registry;
  /** Builds the commands that set a file's times, and create it if it is missing. */
  touch(path: string, times: FileTimes): readonly RunCommand[];
  /** One line for `tssh plan`. */
  describe(operation: Operation): string;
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
  /** How an SSH login to a POSIX host got in, before any sudo. */
  readonly login?: LoginProof;
}

/** What the handshake finds out about the host and the shell. */
export interface HostInfo {
  readonly platform: Platform;
  readonly facts: Facts;
  readonly identity: Identity;
  /**
   * Goes up whenever a path or an account's home may have come to lead elsewhere, as after a new symlink or a command.
   * Undefined where that is not known, as in a dry run.
   */
  readonly linkVersion?: number;
}

/** Whether a path or an account's home may lead elsewhere after the operation. */
export const mayRelink = (operation: Operation, platform: Platform): boolean =>
  operation.kind === 'run' ||
  operation.kind === 'symlink' ||
  operation.kind === 'rename' ||
  platform.bearsOnAccounts(operation.path);
