// What a state file says, once it is rendered and before any argument is validated.
import type { Entry, Node } from '../../input/node.js';
import type { Origin } from '../../input/problem.js';
import type { FrontEnd } from '../../template/front-end.js';
import type { LocatedFile } from '../tree/tree.js';
import type { CompileContext } from './context.js';
import type { StateUse } from './instances.js';

export interface StateFile extends LocatedFile, StateUse {
  /** The state's dotted name, such as `nginx.tls`. */
  readonly sls: string;
  readonly frontEnd: FrontEnd<CompileContext>;
}

export interface Argument extends Entry {
  /**
   * The file in which it is written. With `extend` or `use`, that may not be the step's own file.
   * Hosts and instances share a step's own arguments, so for those, `instance` and `params` must come from the step.
   */
  readonly file: StateFile;
}

export type Arguments = ReadonlyMap<string, Argument>;

/** An item of a requisite. One that `extend` adds remembers the instance that it was written in, or '' for none. */
export type RequisiteItem = Node & { readonly writtenIn?: string };

/** One state function under an id, with its arguments. */
export interface Call {
  /** `module.function`, or the module alone. */
  readonly name: string;
  readonly module: string;
  /** Absent when only the module is written, which an `extend` may do. */
  readonly function?: string;
  readonly at: Origin;
  readonly args: Arguments;
  /** An unknown value stands where arguments would, so one that seems to be missing may not be. */
  readonly mayHaveMore: boolean;
}

/** An id with the calls under it. */
export interface Declaration {
  readonly id: string;
  readonly at: Origin;
  readonly file: StateFile;
  readonly calls: readonly Call[];
}
