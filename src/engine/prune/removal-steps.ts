// The steps that `--prune` adds to a plan, and where they go.
import { NO_REQUISITES } from '../../compile/link/step-requisites.js';
import type { Plan, Step } from '../../compile/model/plan.js';
import { groupBy } from '../../input/group-by.js';
import type { Host } from '../../platform/api/host.js';
import { pathsOf } from '../../platform/api/operation.js';
import type { PruneContext } from '../../resources/api/state.js';
import { idOf, parentsOf } from '../../resources/api/things.js';
import { right, type Verdict } from '../../resources/api/verdict.js';
import { reactionKeyOf } from '../step/pending-reactions.js';
import type { Entry } from './record-format.js';
import { fingerprintOf, isThere, NOWHERE, type BoundRemoval } from './removals.js';
import type { TreePaths } from './tree-paths.js';

/** Begins the comment of a removal step that leaves its thing. */
export const KEPT = 'kept: ';

export interface Prunable extends BoundRemoval {
  readonly entry: Entry;
}

export interface RemovalContext extends PruneContext<unknown> {
  readonly treePaths: TreePaths;
}

async function hasChanged(prunable: Prunable, host: Host): Promise<boolean> {
  const { entry, thing } = prunable;
  // A run that was killed had no time to take the fingerprint of what a command created.
  if (thing.kind !== 'path' && !entry.fingerprints) return false;
  return !entry.fingerprints?.includes((await fingerprintOf(prunable, host)) ?? '');
}

async function checkRemoval(prunable: Prunable, host: Host, context: RemovalContext): Promise<Verdict> {
  const { definition, args, thing } = prunable;
  const { pruning } = definition;
  if (!(await isThere(prunable, host))) return right('it is gone');
  const [isChanged, reason] = await Promise.all([
    hasChanged(prunable, host),
    pruning?.keeps?.(args, host, context),
  ]);
  if (isChanged) return right(`${KEPT}someone has changed it since`);
  if (reason !== undefined) return { ...right(KEPT + reason), forNow: pruning?.last };
  const verdict = await (pruning?.check ? pruning.check(args, host, context) : definition.check(args, host));
  if (verdict.kind !== 'change') return verdict;
  for (const path of verdict.operations.flatMap((operation) =>
    operation.kind === 'run' ? [] : pathsOf(operation),
  ))
    if (await context.treePaths.has(path, host, thing.kind === 'path'))
      return right(`${KEPT}the states still manage ${path}`);
  return verdict;
}

export function removalStep(prunable: Prunable, context: RemovalContext): Step {
  const { entry, definition, args, thing } = prunable;
  const id = `prune ${thing.kind === 'path' ? thing.key : `${thing.kind} ${thing.key}`}`;
  return {
    id,
    key: `prune\0${entry.id}`,
    prunes: entry.id,
    function: definition.name,
    name: entry.removal?.args.name ?? id,
    sls: entry.sls,
    at: NOWHERE,
    definition: {
      ...definition,
      check: (_, host) => checkRemoval(prunable, host, context),
      react: undefined,
      join: undefined,
    },
    args,
    requisites: NO_REQUISITES,
    guards: { onlyif: [], unless: [], creates: [], check_cmd: [] },
    failhard: false,
    revertMs: definition.revertible?.defaultMs,
    batchable: definition.revertible?.defaultMs === undefined,
  };
}

/**
 * Adds removals to a plan. They come last, so that a replacement is in place before the old thing goes. One that a step
 * watches comes just before that step, which then reacts once, and never sees the old and the new thing together.
 */
export function withRemovals(plan: Plan, removals: readonly (Prunable & { readonly step: Step })[]): Plan {
  const places = new Map(plan.map((step, index) => [reactionKeyOf(step), index]));
  const triggers = new Map<number, Record<'watch' | 'onchanges' | 'listen', string[]>>();
  const placeOfPath = new Map<string, number>();
  const wanted = removals.map(({ entry, thing, step }) => {
    let place = plan.length;
    for (const [kind, key] of entry.reactors ?? []) {
      const index = places.get(key) ?? -1;
      const reactor = plan[index];
      // A first `onchanges` would stop a step that now runs every time.
      if (!reactor || (kind === 'onchanges' && reactor.requisites.onchanges.length === 0)) continue;
      const added = triggers.get(index) ?? { watch: [], onchanges: [], listen: [] };
      triggers.set(index, added);
      added[kind].push(step.key);
      if (kind !== 'listen') place = Math.min(place, index);
    }
    if (thing.kind === 'path') placeOfPath.set(idOf(thing), place);
    return { step, place, parents: parentsOf({ ...thing, wants: { present: true } }) };
  });
  // A directory goes only if it is empty, so what is in it must go no later.
  const before = groupBy(wanted, ({ place, parents }) =>
    Math.min(place, ...parents.map((parent) => placeOfPath.get(parent) ?? place)),
  );
  const removalsAt = (place: number): Step[] => (before.get(place) ?? []).map(({ step }) => step);
  return [
    ...plan.flatMap((step, index) => {
      const added = triggers.get(index);
      if (!added) return [step];
      const { watch, onchanges, listen } = step.requisites;
      const requisites = {
        ...step.requisites,
        watch: [...watch, ...added.watch],
        onchanges: [...onchanges, ...added.onchanges],
        listen: [...listen, ...added.listen],
      };
      return [...removalsAt(index), { ...step, requisites, batchable: false }];
    }),
    ...removalsAt(plan.length),
  ];
}
