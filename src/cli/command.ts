import type { Option } from 'commander';
import type { Output } from '../views/output.js';
import type { Line } from '../views/text/line.js';
import type { Flags } from './flags.js';
import type { Document, CommandResult } from './result.js';

export interface Invocation {
  readonly targets: string[];
  readonly flags: Flags;
  /** What follows `--`. These words are also the last of `targets`. */
  readonly words?: readonly string[];
}

export interface Streams {
  readonly stdout: Output;
  readonly stderr: Output;
}

export interface Context extends Invocation, Streams {
  readonly stop: AbortSignal;
  readonly abandon: AbortSignal;
  /** Prints for a person. With `--json` it prints nothing. */
  readonly show: (lines: readonly Line[]) => void;
  /** Prints the `--json` document ahead of the command's end. Only the first document is printed. */
  readonly publish: (document: Document) => void;
}

export type Example = readonly [command: string, purpose: string];

export interface CommandDefinition {
  readonly name: string;
  readonly summary: string;
  readonly targets: 'required' | 'optional' | 'none';
  /** Arguments other than targets, in commander's syntax. They arrive as `targets`. */
  readonly operands?: readonly (readonly [
    syntax: string,
    description: string,
    choices?: readonly string[],
  ])[];
  readonly options: readonly Option[];
  readonly examples: readonly Example[];
  /** Imports the library and its view when called, so that `--help` loads neither. */
  run(context: Context): Promise<CommandResult>;
}
