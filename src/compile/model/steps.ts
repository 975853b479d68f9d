import type { Origin } from '../../input/problem.js';
import type { StateDefinition } from '../../resources/api/state.js';
import type { Arguments, StateFile } from './declarations.js';
import type { StepLabel } from './plan.js';

/** A step as written, before its arguments are checked. */
export interface RawStep extends StepLabel {
  readonly module: string;
  readonly at: Origin;
  readonly idAt: Origin;
  readonly file: StateFile;
  /** Absent when the function is not known. */
  readonly definition?: StateDefinition;
  readonly args: Arguments;
  /** Where `args` leaves out some that only Salt takes: all of them. */
  readonly written: Arguments | undefined;
  /** There may be more arguments, which are not known yet. */
  readonly mayHaveMore: boolean;
}

/** The schema's output. */
export type BoundArguments = Record<string, unknown>;

/** As far as a step's arguments got. */
export interface Checked {
  readonly bound: BoundArguments | undefined;
  /** What the function's `check` takes. */
  prepared: unknown;
  content: string | undefined;
}
