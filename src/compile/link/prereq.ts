import type { Edge } from './link-requisites.js';

/**
 * A step with `prereq` asks whether its targets are about to change, so it also waits for what they wait for,
 * unless that in turn waits for this step.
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

/** Whether the link's targets must run before its step. */
export const ordersSteps = ({ kind }: Edge): boolean => kind !== 'listen' && kind !== 'prereq';
