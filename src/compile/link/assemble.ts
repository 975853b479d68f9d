import type { Problem } from '../../input/problem.js';
import type { StateReference } from '../../template/front-end.js';
import { bindSteps } from '../bind/bind-steps.js';
import { expandCalls } from '../bind/expand-calls.js';
import { loadStates, type LoadedStates } from '../load/includes.js';
import type { CompileContext } from '../model/context.js';
import type { ListedStep, Outside, Plan, Step, StepKey, StepLabel } from '../model/plan.js';
import type { BoundStep, RawStep } from '../model/steps.js';
import { findConflicts } from './conflicts.js';
import { linkRequisites, type Edge, type Unresolved } from './link-requisites.js';
import { inputsOf, listStep } from './listing.js';
import { orderSteps } from './order.js';
import { deferStep } from './output-links.js';
import { isBatchable, keysOf } from './step-keys.js';
import { requisitesOf, waitsOf } from './step-requisites.js';
import { applyUse } from './use.js';

/** The ordered steps, in two forms that are built on demand. The plan is valid only if the context has no findings. */
export interface Assembly {
  readonly plan: () => Plan;
  /** The steps as written, in no order. */
  readonly labels: readonly (StepLabel & Pick<Step, 'instance'>)[];
  readonly list: () => ListedStep[];
  /** A warning for each two steps that want different things of one thing. */
  readonly conflicts: () => Promise<Problem[]>;
  /** For each state that was read, the names of the states that it includes. */
  readonly states: LoadedStates['includes'];
  readonly outside?: Outside;
}

/** Links or refuses the requisites that match none of the steps `own`. */
export type LinkOutside = (
  requisites: readonly Unresolved[],
  own: readonly RawStep[],
) => Promise<Outside | undefined>;

/**
 * Runs the compiler's stages: load the states, expand their calls into steps, bind arguments, link requisites and order
 * the steps. It goes on after a mistake, so that one run reports them all.
 */
export async function assemble(
  states: readonly StateReference[],
  context: CompileContext,
  linkOutside?: LinkOutside,
): Promise<Assembly> {
  const loaded = await loadStates(states, context);
  const rawSteps = applyUse(expandCalls(loaded.declarations, context), loaded, context);
  const boundSteps = await bindSteps(rawSteps, context);
  const unresolved: Unresolved[] = [];
  const edges = linkRequisites(boundSteps, loaded, context, linkOutside && unresolved);
  const outside =
    unresolved.length > 0
      ? await linkOutside?.(
          unresolved,
          boundSteps.map(({ raw }) => raw),
        )
      : undefined;
  return { ...assembleLinked(boundSteps, edges, loaded, context, rawSteps), outside };
}

/** The stages after linking. */
export function assembleLinked(
  boundSteps: readonly BoundStep[],
  edges: readonly (readonly Edge[])[],
  loaded: LoadedStates,
  context: CompileContext,
  rawSteps: readonly RawStep[],
): Assembly {
  const ranks = boundSteps.map(({ validated }) => validated.controls.rank);
  const order = orderSteps(rawSteps, ranks, edges, context);

  const inOrder = <Item>(make: (step: BoundStep, position: number) => Item | undefined): Item[] => {
    const items: Item[] = [];
    for (const position of order) {
      const item = boundSteps[position] && make(boundSteps[position], position);
      if (item) items.push(item);
    }
    return items;
  };
  const assembly: Assembly = {
    conflicts: () =>
      findConflicts(
        inOrder((bound) => bound.raw.definition && bound),
        assembly.plan,
        context,
      ),
    states: loaded.includes,
    labels: rawSteps,
    list: () => (context.misrendered ? [] : inOrder((step) => listStep(step, context))),
    plan() {
      const places = new Array<number>(order.length);
      for (const [place, position] of order.entries()) places[position] = place;
      const keys = keysOf(inOrder(({ raw }) => raw));
      const keyAt = (position: number): StepKey => keys[places[position] ?? 0] ?? '';
      return inOrder((bound, position) => {
        const own = edges[position] ?? [];
        let step = stepOf(bound, keyAt(position), requisitesOf(position, own, places, keys), waitsOf(own));
        if (step && context.notesInputs) step = { ...step, inputs: () => inputsOf(bound, context) };
        return step && bound.needs ? deferStep(step, bound, own, keyAt, context) : step;
      });
    },
  };
  return assembly;
}

function stepOf(
  { raw, validated: { controls }, prepared: args }: BoundStep,
  key: StepKey,
  requisites: Step['requisites'],
  waits: Step['waits'],
): Step | undefined {
  const { id, name, sls, instance, at, definition } = raw;
  if (!definition) return undefined;
  const defaultMs = definition.revertible?.defaultMs;
  // A shared change has one revert timer for all of its steps, so a step that declines the timer acts alone.
  const declines = defaultMs !== undefined && controls.declinesTimer;
  const isRead = definition.hasOutput && definition.effects === 'none';
  const batchable = !declines && !waits && !isRead && isBatchable(controls.ofStep, requisites);
  return {
    key,
    batchable,
    id,
    function: raw.function,
    name,
    sls,
    instance,
    at,
    definition,
    args,
    requisites,
    waits,
    ...controls.ofStep,
    revertMs: controls.ofStep.revertMs ?? (declines ? undefined : defaultMs),
  };
}
