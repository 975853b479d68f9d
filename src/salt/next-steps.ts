import type { Migration } from '../input/unsupported-feature.js';

const MOST_STEPS = 3;

/**
 * Chooses what to mend first. `stoppers` has what stops each host. A host is free only once all of those are mended, so
 * each step finishes some host's list: the one that frees the most hosts for each thing mended.
 */
export function nextSteps(stoppers: ReadonlyMap<string, ReadonlySet<string>>): Migration['next'] {
  const steps: Migration['next'][number][] = [];
  let left = [...stoppers].map(([host, things]) => ({ host, things: [...things].sort() }));
  while (left.length > 0 && steps.length < MOST_STEPS) {
    const lists = new Map(left.map(({ things }) => [JSON.stringify(things), things]));
    const best = [...lists.values()]
      .map((needs) => {
        const mended = new Set(needs);
        const freed = left.filter(({ things }) => things.every((thing) => mended.has(thing)));
        return { needs, frees: freed.map(({ host }) => host) };
      })
      .reduce((a, b) => (b.frees.length / b.needs.length > a.frees.length / a.needs.length ? b : a));
    steps.push(best);
    left = left
      .map(({ host, things }) => ({ host, things: things.filter((thing) => !best.needs.includes(thing)) }))
      .filter(({ things }) => things.length > 0);
  }
  return steps;
}
