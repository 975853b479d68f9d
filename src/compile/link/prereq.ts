import type { Edge } from './link-requisites.js';

/**
 * A step with `prereq` checks whether its targets are about to change, and that check is only right once the targets'
 * own requisites have run. So this orders the step after those too, except where that would make a cycle.
 */
export function orderAfterTargetRequisites(edges: Edge[][]): void {
  const waitsOf = (position: number): number[] =>
    (edges[position] ?? []).flatMap((edge) => (ordersSteps(edge) ? edge.targets : []));
  const waitsFor = (start: number, wanted: number): boolean => {
    const reached = new Set([start]);
    for (const position of reached) for (const target of waitsOf(position)) reached.add(target);
    return reached.has(wanted);
  };
  const hasPrereq = (position: number): boolean =>
    edges[position]?.some(({ kind }) => kind === 'prereq') ?? false;

  for (const [position, own] of edges.entries()) {
    for (const { targets, at } of own.filter(({ kind }) => kind === 'prereq')) {
      const needs = [...new Set(targets.flatMap(waitsOf))];
      const earlier = needs.filter((need) => !hasPrereq(need) && !waitsFor(need, position));
      own.push({ kind: 'after', targets: earlier, at });
    }
  }
}

/** Whether the edge's targets must run before its step. */
export const ordersSteps = ({ kind }: Edge): boolean => kind !== 'listen' && kind !== 'prereq';
