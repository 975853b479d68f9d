// The shapes of a step inside the compiler: a RawStep is bound to make a BoundStep, which is linked to make a Step.
import type { Node } from '../../input/node.js';
import type { Origin } from '../../input/problem.js';
import type { StateDefinition } from '../../resources/api/state.js';
import type { OutputReference } from '../../template/deferred.js';
import type { StateFile, Arguments, Call } from './declarations.js';
import type { RequisiteKind, StepLabel, ListedStep, Step } from './plan.js';

/** A step as written, before its arguments are validated. */
export interface RawStep extends StepLabel, Pick<Call, 'module' | 'at' | 'args' | 'mayHaveMore'> {
  readonly idAt: Origin;
  readonly instance: Step['instance'];
  readonly file: StateFile;
  /** Absent when the registry has no such function. */
  readonly definition?: StateDefinition;
}

/** The arguments that every step takes whatever its function, apart from requisites and `names`. */
export interface Controls {
  readonly ofStep: Pick<
    Step,
    'guards' | 'retry' | 'failhard' | 'timeoutMs' | 'revertMs' | 'revertLogin' | 'runOnce' | 'delegate'
  >;
  /** The step has `revert_unless_reachable: false`, which turns off its function's default timer. */
  readonly declinesTimer?: boolean;
  /** The `order` argument as a number. Steps are sorted by it before requisites move them. */
  readonly rank: number;
}

/** A requisite argument whose targets are not resolved yet. `reversed` marks an `_in` form. */
export interface WrittenRequisite {
  readonly key: string;
  readonly kind: RequisiteKind;
  readonly reversed: boolean;
  readonly node: Node;
}

/** All that follows from a step's name and written arguments alone. Hosts may share it: see argument-cache.ts. */
export interface ValidatedStep {
  /** The name that it was validated with. */
  readonly name: string;
  /** The written arguments as the front end adapted them. */
  readonly args: Arguments;
  /** The output of the function's schema. Absent when the arguments are invalid. */
  readonly bound: Record<string, unknown> | undefined;
  /** Set when `bound` lacks arguments that are unknown or misspelt. `hasSource` says that `source` is in it. */
  readonly partial: { readonly hasSource: boolean } | undefined;
  readonly controls: Controls;
  readonly requisites: readonly WrittenRequisite[];
  /** The front end read the name to adapt the arguments. */
  readonly dependsOnName: boolean;
  /** Holds the latest listing of the step, which the next host reuses where it is equal. */
  readonly listing: { last?: ListedStep };
  /** Set by the first host that looks for conflicts. */
  owned?: OwnedKeys;
}

/** Which things a step owns, without what it wants of them. See resources/api/things.ts. */
export interface OwnedKeys {
  readonly ids: readonly string[];
  readonly removed: readonly string[];
  /** Worked out only for a plan that removes some path. */
  parents?: readonly string[];
}

/** A step that is validated and prepared for one host, and has no place in the plan yet. */
export interface BoundStep {
  readonly raw: RawStep;
  readonly validated: ValidatedStep;
  /** What the function's `prepare` returned, or else `validated.bound`. The function's `check` takes it. */
  prepared: unknown;
  /** The arguments are valid, and `prepare` accepted them. */
  isPrepared: boolean;
  /** The rendered text of the step's template, for `tssh compile` to list. */
  content: string | undefined;
  /** With `notesInputs`: the files, vars and rendered texts that `prepare` took. */
  taken?: Map<unknown, Input>;
  /** The outputs that its arguments and templates use. Such a step is bound again at its turn. */
  needs?: readonly OutputReference[];
}

/** One thing that a step's `prepare` took from the tree. */
export interface Input {
  readonly label: string;
  readonly value: unknown;
  /** It counts only in a step that uses outputs. In any other, the step's other inputs and its things cover it. */
  readonly isForLateBinding?: boolean;
}
