import type { StateDefinition } from '../../resources/api/state.js';
import type { Origin } from '../../input/problem.js';
import type { Json } from '../../input/value.js';

export type RequisiteKind =
  | 'require'
  | 'watch'
  | 'onchanges'
  | 'onfail'
  | 'listen'
  | 'prereq'
  | 'require_any'
  | 'watch_any'
  | 'onchanges_any'
  | 'onfail_all';

export interface Guards {
  readonly onlyif: readonly string[];
  readonly unless: readonly string[];
  readonly creates: readonly string[];
  /** They run after the step, and say whether it succeeded. */
  readonly check_cmd: readonly string[];
}

export interface Retry {
  /** Tries in all, the first included. */
  readonly attempts: number;
  readonly intervalMs: number;
  readonly splayMs: number;
  /** Tries end when the step's success equals this. */
  readonly until: boolean;
}

/** What names a step in every report. */
export interface StepLabel {
  readonly id: string;
  readonly function: string;
  readonly name: string;
  readonly sls: string;
}

/** A step as `tssh compile` lists it. Also given for a tree that rendered but was refused. */
export interface ListedStep extends StepLabel {
  /** As written, requisites and guards included. */
  readonly args: Readonly<Record<string, Json>>;
  /** The text of a file that is rendered from a template. */
  readonly content?: string;
}

export interface Step extends StepLabel {
  readonly at: Origin;
  readonly definition: StateDefinition;
  /** Validated and prepared: what `definition.check` takes. */
  readonly args: unknown;
  /**
   * Indexes into the plan, `_in` forms folded in. All but `listen` and `prereq` point at earlier steps.
   * `watch` and `onchanges` also hold the targets of their `_any` forms, which only say that those may fail.
   */
  readonly requisites: Readonly<Record<RequisiteKind, readonly number[]>>;
  readonly guards: Guards;
  readonly retry?: Retry;
  readonly failhard: boolean;
  readonly timeoutMs?: number;
  /** `revert_unless_reachable` */
  readonly revertMs?: number;
  /** One host runs it for all that have it. */
  readonly runOnce?: boolean;
  /** The inventory name of the host on which it runs instead. */
  readonly delegate?: string;
}

/** One host's steps, in the order in which they run. */
export type Plan = readonly Step[];
