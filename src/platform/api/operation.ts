import type { Content } from './content.js';

/** What is absent is left as it is, or as the host makes it. */
export interface Attributes {
  readonly mode?: number;
  readonly uid?: number;
  readonly gid?: number;
}

export interface WriteFile extends Attributes {
  readonly kind: 'write';
  readonly path: string;
  readonly content: Content;
  readonly mode: number;
  /** Keeps the inode, for a file with several hard links. Otherwise the file is replaced in one rename. */
  readonly inPlace?: boolean;
  /** The hash of the bytes that the content was made from (null: no file). If it differs, the write is stale. */
  readonly basedOn?: string | null;
  /** Given the path of the complete new file; must succeed before the old one is touched. */
  readonly checkCommand?: string;
}

export type FileOperation =
  | WriteFile
  | ({ readonly kind: 'make-directory'; readonly path: string } & Attributes)
  | ({ readonly kind: 'set-attributes'; readonly path: string } & Attributes)
  | ({ readonly kind: 'symlink'; readonly path: string; readonly target: string } & Omit<Attributes, 'mode'>)
  | { readonly kind: 'rename'; readonly path: string; readonly to: string }
  /** With `onlyIfEmpty`, it is a directory, and fails if anything is in it. */
  | { readonly kind: 'remove'; readonly path: string; readonly onlyIfEmpty?: boolean };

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

/** A program that travels with its command, and is on the host only while it runs. */
export interface Script {
  /** A file name without a directory. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface Command extends CommandContext {
  /** Text for the shell, or a program and its arguments. */
  readonly command: string | readonly string[];
  /** With this, `command` is only the script's arguments. */
  readonly script?: Script;
  readonly stdin?: string | Uint8Array;
  /** Started and not waited for. */
  readonly background?: boolean;
}

/** Runs detached from the connection. */
export interface RunCommand extends Command {
  readonly kind: 'run';
  /** What a plan shows in place of the command. */
  readonly label?: string;
  /** The exit codes that count as success; only 0 if absent. */
  readonly succeedsWith?: readonly number[] | 'any';
  /** A package manager is never killed half-way: past a timeout it is left to finish. */
  readonly uninterruptible?: boolean;
  /** What it prints is not shown while it runs. */
  readonly hidesOutput?: boolean;
  /** It reboots the host, and is done once the host is back. It must be a request's only operation. */
  readonly reboots?: boolean;
  /** Once this has run, `host.hasRun(milestone)` is true for the rest of the run. */
  readonly milestone?: string;
}

/** The most content that travels inside a request. For more, waiting for the host to ask costs less than parsing. */
export const INLINE_BYTES = 96 * 1024;

/** Whether a write is quick: its content travels inside the request, and no command of the user's checks it. */
export const isInline = ({ content, checkCommand }: WriteFile): boolean =>
  checkCommand === undefined && content.hostPath === undefined && content.size <= INLINE_BYTES;

export type Operation = FileOperation | RunCommand;

export interface CommandOutput {
  /** Null if the command had not ended, or was killed before it could say. */
  readonly exitCode: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export type OperationResult =
  | { readonly status: 'done'; readonly output?: CommandOutput }
  | {
      readonly status: 'failed';
      readonly reason: string;
      readonly output?: CommandOutput;
      readonly timedOut?: boolean;
      /** Its time ran out, and it is left to finish. */
      readonly running?: boolean;
      /** The host rebooted or lost its journal, and nothing tells how far it came. */
      readonly unknown?: boolean;
    }
  /** The file is not the one that the write was based on. Nothing was written. */
  | { readonly status: 'stale' };
