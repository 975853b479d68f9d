import type { Content } from './content.js';
import type { FileEntry } from './files.js';

/** An absent attribute is left unchanged. On a new file it gets the host's default. */
export interface Attributes {
  readonly mode?: number;
  readonly uid?: number;
  readonly gid?: number;
}

/** A new directory that is filled under a temporary name beside it, so that it appears whole or not at all. */
export interface Staging {
  readonly directory: string;
  readonly temporary: string;
  /** After this operation, the host renames `temporary` to `directory`. */
  readonly isLast: boolean;
}

interface Varying {
  /** It holds a random salt or the time. A saved plan compares only its kind, and what its change reports. */
  readonly varies?: boolean;
}

interface OnPath extends Varying {
  readonly path: string;
  /** The host carries the operation out in the staging folder, and removes that folder if it fails. */
  readonly staging?: Staging;
}

interface Assuming extends OnPath {
  /** The type that the check found at the path, or null for nothing. If that has changed, the result is `stale`. */
  readonly basedOn?: FileEntry['type'] | null;
}

interface Destroying extends Assuming {
  /** After a lost connection, the operation is repeated only if `path` still has this `FileEntry.identity`. */
  readonly identity?: string;
}

export interface WriteFile extends Attributes, OnPath {
  readonly kind: 'write';
  readonly content: Content;
  readonly mode: number;
  /** Keeps the inode, for a file with several hard links. Otherwise the file is replaced in one rename. */
  readonly inPlace?: boolean;
  /**
   * The hash that the old file must still have, its type if the hash is unknown, or null if it must not exist.
   * Otherwise the result is `stale`.
   */
  readonly basedOn?: string | null;
  /** The step's `check_cmd`. It gets the path of the new file, and must succeed before the old file is replaced. */
  readonly checkCommand?: string;
}

export type FileOperation =
  | WriteFile
  | ({ readonly kind: 'make-directory' } & Assuming & Attributes)
  | ({ readonly kind: 'set-attributes' } & Assuming & Attributes)
  | ({ readonly kind: 'symlink'; readonly target: string } & Assuming & Omit<Attributes, 'mode'>)
  /** Here `basedOn` is about `to`. What it names is replaced, unless that is a directory. */
  | ({ readonly kind: 'rename'; readonly to: string } & Destroying)
  /** With `onlyIfEmpty`, the path must be a directory, and the operation fails unless it is empty. */
  | ({ readonly kind: 'remove'; readonly onlyIfEmpty?: boolean } & Destroying);

/** Where the host carries an operation out. */
export const stagedPath = ({ path, staging }: FileOperation): string =>
  staging ? staging.temporary + path.slice(staging.directory.length) : path;

/** An operation's `basedOn` as the hosts' scripts take it. */
export const basisOf = ({ basedOn }: FileOperation): string => (basedOn === null ? 'none' : (basedOn ?? ''));

/** The hash that the file which a write replaces must have, if the check has read one. */
export const oldHashOf = ({ basedOn }: WriteFile): string | undefined =>
  basedOn?.length === 64 ? basedOn : undefined;

export const pathsOf = (operation: FileOperation): string[] =>
  operation.kind === 'rename' ? [operation.path, operation.to] : [operation.path];

/** Where, and as whom, a command runs. */
export interface CommandContext {
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** Directories to put before those of PATH. */
  readonly prependPath?: string;
  readonly runAs?: string;
  readonly shell?: string;
  readonly umask?: number;
}

/** A script that is sent with its command, and exists on the host only while it runs. */
export interface Script {
  /** A file name without a directory. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface Command extends CommandContext {
  /** For `inspect` on a POSIX host: stdout is closed after this many bytes, which ends a command that prints without end. */
  readonly stdoutLimit?: number;
  /** Text for the shell, or a program and its arguments. */
  readonly command: string | readonly string[];
  /** With this, `command` is only the script's arguments. */
  readonly script?: Script;
  readonly stdin?: string | Uint8Array;
  /** A program that the command starts in turn, with the arguments that might hold a secret. */
  readonly starts?: readonly string[];
  /** Started and not waited for. */
  readonly background?: boolean;
}

/** What a revert timer does about a command of a step that has the timer, or of a step that reacts to one. */
export interface Reversal {
  /**
   * Undoes the command. The timer runs these and restores files in one pass, newest first. It also does so if the
   * command failed.
   */
  readonly undo?: Command;
  /**
   * Runs once all files are restored, oldest first, so that a program loads the old ones. A reacting step's command
   * that has neither this nor `undo` is its own replay.
   */
  readonly replay?: Command;
  /** A stronger remedy, such as a restart. tssh runs it only if no login works after the revert. */
  readonly lastResort?: Command;
  /** Names what the command acts on. Once a command on it has an `undo`, later ones are not replayed. */
  readonly subject?: string;
}

/** A command that changes the host. It runs detached, so it finishes even if the connection is lost. */
export interface RunCommand extends Command, Reversal, Varying {
  readonly kind: 'run';
  /** What a plan shows in place of the command. */
  readonly label?: string;
  /** The exit codes that count as success; only 0 if absent. */
  readonly succeedsWith?: readonly number[] | 'any';
  /** At a timeout the command is left to finish instead of being killed. Package managers need this. */
  readonly uninterruptible?: boolean;
  /** Turns off live output for this command. */
  readonly hidesOutput?: boolean;
  /** The command reboots the host, and is done once the host is back. It must be the request's only operation. */
  readonly reboots?: boolean;
  /** Once this has run, `host.hasRun(milestone)` is true for the rest of the run. */
  readonly milestone?: string;
}

/**
 * The most content that is sent inside a request. Larger content is uploaded as raw bytes: that costs a round
 * trip, but less time than the shell would take to parse it.
 */
export const INLINE_BYTES = 96 * 1024;

/** Whether a write is quick: its content travels inside the request, and no command of the user's checks it. */
export const isInline = ({ content, checkCommand }: WriteFile): boolean =>
  checkCommand === undefined && content.hostPath === undefined && content.size <= INLINE_BYTES;

export type Operation = FileOperation | RunCommand;

export interface CommandOutput {
  /** Null if the command is still running, or was killed before its exit code was recorded. */
  readonly exitCode: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** A path that a file operation changed, or tried to, and that a rollback cannot put back. */
export interface MissingBackup {
  readonly path: string;
  /** `not-copied`: the disk or the job's share of it was full, or the path could not be read. */
  readonly why: 'too-large' | 'not-copied' | 'not-logged';
}

export type OperationResult = OperationEnd & { readonly missingBackups?: readonly MissingBackup[] };

type OperationEnd =
  | { readonly status: 'done'; readonly output?: CommandOutput }
  | {
      readonly status: 'failed';
      readonly reason: string;
      readonly output?: CommandOutput;
      readonly timedOut?: boolean;
      /** The command timed out, and is left to finish on the host. */
      readonly running?: boolean;
      /** The host rebooted or lost its journal, so it is unknown how far the operation got. */
      readonly unknown?: boolean;
    }
  /** The path is not as the operation's `basedOn` says. The operation changed nothing. */
  | { readonly status: 'stale' };

/** A command for `-v`. Its words are not quoted, so that masking finds a secret in them as it is. */
export const commandText = ({ command, runAs }: Command): string =>
  [command].flat().join(' ') + (runAs === undefined ? '' : ` (as ${runAs})`);
