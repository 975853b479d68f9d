import type { Option } from 'commander';
import type { Output } from '../views/output.js';
import type { Line } from '../views/text/line.js';
import type { Flags } from './flags.js';
import type { Document, CommandResult } from './result.js';

/** A parsed command line. */
export interface Invocation {
  readonly targets: string[];
  readonly flags: Flags;
  /** The words after `--`. The parser also puts them at the end of `targets`. */
  readonly words?: readonly string[];
}

export interface Streams {
  readonly stdout: Output;
  readonly stderr: Output;
}

/** Everything that a command's `run` is given. */
export interface Context extends Invocation, Streams {
  /** Aborted by the first interrupt: start nothing new. */
  readonly stop: AbortSignal;
  /** Aborted by the second interrupt, or by `--timeout`: stop waiting for running steps. */
  readonly abandon: AbortSignal;
  /** Prints lines for a person to read. With `--json` it prints nothing. */
  readonly show: (lines: readonly Line[]) => void;
  /**
   * Prints the `--json` document before the command ends, as `demo --keep` needs. Only the first document of a
   * process is printed.
   */
  readonly publish: (document: Document) => void;
  /** Says that stdout only logs work on hosts. The exit code then tells of that work, even if the log is lost. */
  readonly treatOutputAsLog: () => void;
}

export type Example = readonly [command: string, purpose: string];

/** One subcommand of `tssh`. Help, completion and the command reference are generated from it. */
export interface CommandDefinition {
  readonly name: string;
  readonly summary: string;
  readonly targets: 'required' | 'optional' | 'none';
  /** With this flag, required targets are left out. */
  readonly targetsFrom?: keyof Flags;
  /** Positional arguments that are not targets, in commander's syntax. Their values arrive in `targets`. */
  readonly operands?: readonly (readonly [
    syntax: string,
    description: string,
    choices?: readonly string[],
  ])[];
  readonly options: readonly Option[];
  readonly examples: readonly Example[];
  /** Runs the command. It imports the engine and its view dynamically, so that `--help` loads neither. */
  run(context: Context): Promise<CommandResult>;
}
