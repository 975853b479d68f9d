import type { LoadedStates } from '../load/includes.js';
import type { Plan, Step, StepLabel, StepSelector } from '../model/plan.js';
import { indexTargets, type TargetIndex } from './targets.js';

export type OutlineStep = StepLabel & Pick<Step, 'key' | 'requisites' | 'waits'>;

/** What other hosts need to know of a host's plan. It has no arguments, so a whole fleet's outlines fit in memory. */
export interface Outline {
  readonly steps: readonly OutlineStep[];
  /** The steps that a requisite names: all of them without a selector, and undefined if it matches nothing. */
  find(selector: StepSelector | undefined): readonly OutlineStep[] | undefined;
  /** True if a step whose name depends on facts could turn out to match. */
  mayHave(selector: StepSelector): boolean;
  /** A "Did you mean" sentence for a selector that matches nothing. */
  hint(selector: StepSelector): string;
}

export function outlineOf(plan: Plan, includes: LoadedStates['includes']): Outline {
  return indexed(
    plan.map(({ key, id, function: called, name, sls, requisites, waits }) => {
      return {
        key,
        id,
        function: called,
        module: called.split('.', 1).join(''),
        name,
        sls,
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
  let index: TargetIndex | undefined;
  const targets = (): TargetIndex => (index ??= indexTargets(steps, { declarations: [], includes }));
  return {
    steps,
    find: (selector) =>
      selector
        ? targets()
            .find(selector)
            ?.flatMap((place) => steps[place] ?? [])
        : steps,
    mayHave: (selector) => targets().mayExist(selector),
    hint: (selector) => targets().hint(selector),
  };
}
