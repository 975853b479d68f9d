import type { RequisiteKind, Step } from './plan.js';
import type { Link } from './requisites.js';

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

/** A draft's links as indexes into the plan. `places` has each draft's index. */
export function requisitesOf(
  own: number,
  links: readonly Link[],
  places: ReadonlyMap<number, number>,
): Step['requisites'] {
  if (links.length === 0) return NO_REQUISITES;
  const of = (...kinds: Link['kind'][]): number[] => {
    const targets = new Set(links.flatMap((link) => (kinds.includes(link.kind) ? link.targets : [])));
    targets.delete(own);
    return [...targets].flatMap((target) => places.get(target) ?? []).sort((a, b) => a - b);
  };
  // A target that is named in both forms must succeed, though the `_any` list alone would excuse it.
  const inBoth = (kind: RequisiteKind, any: RequisiteKind): number[] => {
    const excused = new Set(of(any));
    return of(kind).filter((target) => excused.has(target));
  };
  return {
    require: [
      ...new Set([
        ...of('require'),
        ...inBoth('watch', 'watch_any'),
        ...inBoth('onchanges', 'onchanges_any'),
      ]),
    ],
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
