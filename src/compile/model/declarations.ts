import type { Entry } from '../../input/node.js';
import type { Origin } from '../../input/problem.js';
import type { Renderer } from '../../template/renderer.js';
import type { LocatedFile } from '../tree/tree.js';

/** A state as the top file, an `include` or `--state` names it. */
export interface StateReference {
  readonly name: string;
  readonly at?: Origin;
}

export interface StateFile extends LocatedFile {
  /** The state's dotted name. */
  readonly sls: string;
  readonly renderer: Renderer;
}

export interface Argument extends Entry {
  /** Where it was written, which for an `extend` is not the step's own file. */
  readonly file: StateFile;
}

export type Arguments = ReadonlyMap<string, Argument>;

/** One state function under an id. */
export interface Call {
  /** `module.function`, or the module alone. */
  readonly name: string;
  readonly module: string;
  /** An `extend` may leave it out. */
  readonly function?: string;
  readonly at: Origin;
  readonly args: Arguments;
  /** There may be more arguments, which are not known yet. */
  readonly mayHaveMore: boolean;
}

export interface Declaration {
  readonly id: string;
  readonly at: Origin;
  readonly file: StateFile;
  readonly calls: readonly Call[];
}
