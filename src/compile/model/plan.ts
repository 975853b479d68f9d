import type { Host } from '../../platform/api/host.js';
import type { StateDefinition } from '../../resources/api/state.js';
import type { NewLogin } from '../../platform/session/request.js';
import type { Origin } from '../../input/problem.js';
import type { Json, Value } from '../../input/value.js';
import type { Instance } from './instances.js';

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

/**
 * A step's identity: the same in every compilation, and on every host that has the step. It is the function and the id,
 * and the `name` only where `names` makes several steps of one id. So editing a command does not change its key.
 */
export type StepKey = string;

/** What a requisite points at. */
export interface StepSelector {
  /** `id` (a bare id too), `sls` or a module. */
  readonly by: string;
  readonly text: string;
  /** For steps of other hosts: the instance in which to look first. */
  readonly instance?: string;
}

/** A requisite on steps of other hosts. */
export interface Wait {
  /** Stands for all those steps together in the waiting step's `requisites`. */
  readonly key: StepKey;
  readonly kind: 'require' | 'watch' | 'onchanges' | 'onfail';
  /** The `hosts` target as written. */
  readonly target: string;
  /** The names that the target matches. The waiting host may be among them, and is then passed over. */
  readonly hosts: readonly string[];
  /** Absent for all of their steps. */
  readonly steps?: StepSelector;
  /** The waiting step uses the awaited step's output. */
  readonly needsOutput?: boolean;
  readonly at: Origin;
}

export interface Step extends StepLabel {
  readonly key: StepKey;
  readonly instance?: Instance;
  readonly at: Origin;
  readonly definition: StateDefinition;
  /** Validated and prepared: what `definition.check` takes. */
  readonly args: unknown;
  /**
   * The targets, with the `_in` forms folded in. All but those of `listen` and `prereq` are earlier steps.
   * `watch` and `onchanges` also hold the targets of their `_any` forms, which only say that those may fail.
   */
  readonly requisites: Readonly<Record<RequisiteKind, readonly StepKey[]>>;
  readonly waits?: readonly Wait[];
  /** Set while the step's arguments lack the outputs of the steps and waits `keys`. `bind` throws an InputError. */
  readonly outputs?: {
    readonly keys: readonly StepKey[];
    /** Some of its values come from the host, as a Salt slot's do. */
    readonly readsHost?: boolean;
    bind(
      valueOf: (key: StepKey) => Value | undefined,
      host: Host,
    ): Promise<Pick<Step, 'args' | 'guards' | 'definition' | 'outputs'>>;
  };
  /** For a saved plan: the arguments as written, and the files, vars and rendered texts that they stand for. */
  readonly inputs?: () => unknown[];
  readonly guards: Guards;
  readonly retry?: Retry;
  readonly failhard: boolean;
  readonly timeoutMs?: number;
  /** `revert_unless_reachable` */
  readonly revertMs?: number;
  /** Its `port` and `user`, if it has either. */
  readonly revertLogin?: NewLogin;
  /** One host runs it for all that have it. */
  readonly runOnce?: boolean;
  /** The inventory name of the host on which it runs instead. */
  readonly delegate?: string;
  /** It has no control but `unless` and no requisite but `require`, so it may share a request or a transaction with its neighbours. */
  readonly batchable: boolean;
  /** Set on a listener: the step whose `listen` reaction it runs. */
  readonly listenerOf?: StepKey;
  /** The step runs only if it has a pending reaction. A rollback's restarts are such steps. */
  readonly onlyIfPending?: boolean;
  /** Set on a step that `--prune` adds: the id of the orphan that it removes. */
  readonly prunes?: string;
}

/** One host's steps, in the order in which they run. */
export type Plan = readonly Step[];

/** A step that `--state` leaves out, and that a requisite of the run names. The run never changes it. */
export interface OutsideStep {
  /** Stands for it in the `requisites` of the run's steps. */
  readonly key: StepKey;
  readonly label: StepLabel;
  /** Absent if the requisite is settled without a check. */
  readonly check: Step | undefined;
  /** What to type in order to run it too. */
  readonly advice: string;
  /** The ids of the steps whose requisites name it. */
  readonly neededBy: Set<string>;
}

/** An outside step as `tssh compile` lists it. */
export interface ListedOutsideStep extends StepLabel {
  /** False if its requisites are settled without a check. */
  readonly checked: boolean;
  readonly neededBy: readonly string[];
}

export interface Outside {
  readonly steps: readonly OutsideStep[];
  list(): ListedOutsideStep[];
  /** These steps, and those whose results a dry run needs in order to judge them. */
  planFor(checks: readonly Step[]): Plan;
}

/** The further step that runs a step's `listen` reaction, after all the steps of the plan. */
export const listenerOf = (step: Step): Step => ({
  ...step,
  id: `listener_${step.id}`,
  key: `listener\0${step.key}`,
  listenerOf: step.key,
  revertMs: undefined,
  batchable: false,
});

/**
 * The step, and the later steps that its `prereq` asks about. The step waits for all that they wait for on other hosts,
 * because that decides whether they are about to change.
 */
export function withPrereqTargets<Each extends Pick<Step, 'requisites'>>(
  step: Each,
  stepAt: (key: StepKey) => Each | undefined,
): Each[] {
  if (step.requisites.prereq.length === 0) return [step];
  const steps = new Set([step]);
  for (const { requisites } of steps)
    for (const target of requisites.prereq.flatMap((key) => stepAt(key) ?? [])) steps.add(target);
  return [...steps];
}
