import type { LoadedStates } from '../load/includes.js';
import { enclosingNames } from '../model/instances.js';
import type { Plan, Step, StepLabel, StepSelector } from '../model/plan.js';
import { indexScopedTargets, type ScopedIndex } from './instance-targets.js';
import { adviceFor } from './targets.js';

export type OutlineStep = StepLabel & Pick<Step, 'key' | 'instance' | 'requisites' | 'waits'>;

/** What other hosts need to know of a host's plan. It has no arguments, so a whole fleet's outlines fit in memory. */
export interface Outline {
  readonly steps: readonly OutlineStep[];
  /** The steps that a requisite names: all of them without a selector, and undefined if it matches nothing. */
  find(selector: StepSelector | undefined): readonly OutlineStep[] | undefined;
  /** The steps that a requisite may name, whichever instance it is written in. */
  findAnywhere(selector: StepSelector | undefined): readonly OutlineStep[];
  /** True if a step whose name depends on facts could turn out to match. */
  mayHave(selector: StepSelector): boolean;
  /** A "Did you mean" sentence for a selector that matches nothing. */
  hint(selector: StepSelector): string;
}

export function outlineOf(plan: Plan, includes: LoadedStates['includes']): Outline {
  return indexed(
    plan.map(({ key, id, function: called, name, sls, instance, requisites, waits }) => {
      return {
        key,
        id,
        function: called,
        module: called.split('.', 1).join(''),
        name,
        sls,
        instance,
        requisites,
        waits,
      };
    }),
    includes,
  );
}

/** A function of its own, so that its closures do not keep the plan in memory. */
function indexed(
  steps: readonly (OutlineStep & { module: string })[],
  includes: LoadedStates['includes'],
): Outline {
  let index: ScopedIndex | undefined;
  const targets = (): ScopedIndex => (index ??= indexScopedTargets(steps, { declarations: [], includes }));
  const find: Outline['find'] = (selector) => {
    if (!selector) return steps;
    const near =
      selector.instance === undefined ? undefined : targets().findNear(selector, selector.instance);
    return (near ?? targets().find(selector))?.flatMap((place) => steps[place] ?? []);
  };
  return {
    steps,
    find,
    findAnywhere(selector) {
      if (!selector) return steps;
      const instances = new Set(steps.flatMap(({ instance }) => enclosingNames(instance?.name)));
      return [undefined, ...instances].flatMap((instance) => find({ ...selector, instance }) ?? []);
    },
    mayHave: (selector) =>
      targets().mayExist(selector) ||
      enclosingNames(selector.instance).some((name) => targets().of(name)?.mayExist(selector)),
    hint: (selector) => targets().hint(selector) || adviceFor(selector),
  };
}
