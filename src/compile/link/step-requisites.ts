import type { RequisiteKind, Step, StepKey, Wait } from '../model/plan.js';
import type { Edge } from './link-requisites.js';

const NONE: readonly StepKey[] = [];

export const NO_REQUISITES: Step['requisites'] = {
  require: [],
  watch: [],
  onchanges: [],
  onfail: [],
  listen: [],
  require_any: [],
  watch_any: [],
  onchanges_any: [],
  onfail_all: [],
  prereq: [],
};

export const waitsOf = (edges: readonly Edge[]): Wait[] | undefined =>
  edges.some(({ wait }) => wait) ? edges.flatMap(({ wait }) => wait ?? []) : undefined;

/** A step's requisites as keys, in plan order. `places` has each step's index in the plan, and `keys` is in that order. */
export function requisitesOf(
  own: number,
  edges: readonly Edge[],
  places: readonly number[],
  keys: readonly StepKey[],
): Step['requisites'] {
  if (edges.length === 0) return NO_REQUISITES;
  const waits = waitsOf(edges);
  const of = (kind: Edge['kind'], other?: Edge['kind']): readonly StepKey[] => {
    let found: Set<number> | undefined;
    let outside: Set<StepKey> | undefined;
    for (const edge of edges) {
      if (edge.kind !== kind && edge.kind !== other) continue;
      for (const target of edge.targets) if (target !== own) (found ??= new Set()).add(places[target] ?? 0);
      for (const key of edge.outside ?? NONE) (outside ??= new Set()).add(key);
    }
    const inRun = found ? [...found].sort((a, b) => a - b).map((place) => keys[place] ?? '') : NONE;
    const local = outside ? [...inRun, ...outside] : inRun;
    return waits ? [...local, ...waits.filter((wait) => wait.kind === kind).map(({ key }) => key)] : local;
  };
  // A target that is named in both forms must succeed, though the `_any` list alone would excuse it.
  const inBoth = (kind: RequisiteKind, any: RequisiteKind): readonly StepKey[] => {
    const excused = new Set(of(any));
    return of(kind).filter((target) => excused.has(target));
  };
  const hasAny = edges.some(({ kind }) => kind === 'watch_any' || kind === 'onchanges_any');
  return {
    require: hasAny
      ? [
          ...new Set([
            ...of('require'),
            ...inBoth('watch', 'watch_any'),
            ...inBoth('onchanges', 'onchanges_any'),
          ]),
        ]
      : of('require'),
    watch: of('watch', 'watch_any'),
    onchanges: of('onchanges', 'onchanges_any'),
    onfail: of('onfail'),
    listen: of('listen'),
    require_any: of('require_any'),
    watch_any: of('watch_any'),
    onchanges_any: of('onchanges_any'),
    onfail_all: of('onfail_all'),
    prereq: of('prereq'),
  };
}
