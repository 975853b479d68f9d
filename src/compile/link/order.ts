import type { Origin } from '../../input/problem.js';
import { report, type CompileContext } from '../model/context.js';
import type { RawStep } from '../model/steps.js';
import type { Edge } from './link-requisites.js';
import { ordersSteps } from './prereq.js';

interface Frame {
  readonly position: number;
  /** The targets that the step still waits for, with the one to run first at the end. */
  readonly waits: { readonly target: number; readonly edge: Edge }[];
  /** The requisite that is being followed. */
  via?: Edge;
}

const CYCLES_SHOWN = 3;
const CYCLE_STEPS_SHOWN = 40;

/**
 * Returns the steps' positions in running order: by rank and then as written, except that a step's requisites move
 * ahead of it. This is a depth-first search with its own stack, because a chain may be thousands of steps long.
 */
export function orderSteps(
  rawSteps: readonly RawStep[],
  ranks: readonly number[],
  edges: readonly (readonly Edge[])[],
  context: CompileContext,
): number[] {
  const byRank = (a: number, b: number): number => (ranks[a] ?? 0) - (ranks[b] ?? 0) || a - b;
  const states = rawSteps.map((): 'new' | 'waiting' | 'placed' => 'new');
  const order: number[] = [];
  const stack: Frame[] = [];
  let cycles = 0;

  const begin = (position: number): void => {
    states[position] = 'waiting';
    const waits: Frame['waits'] = [];
    for (const edge of edges[position] ?? []) {
      if (!ordersSteps(edge)) continue;
      for (const target of edge.targets)
        if (target !== position && states[target] !== 'placed') waits.push({ target, edge });
    }
    if (waits.length > 1) waits.sort((a, b) => byRank(b.target, a.target));
    stack.push({ position, waits, via: undefined });
  };

  for (const start of rawSteps.map((_, position) => position).sort(byRank)) {
    if (states[start] === 'new') begin(start);
    for (let visit = stack.at(-1); visit; visit = stack.at(-1)) {
      const next = visit.waits.pop();
      if (!next) {
        states[visit.position] = 'placed';
        order.push(visit.position);
        stack.pop();
        continue;
      }
      visit.via = next.edge;
      const state = states[next.target];
      if (state === 'new') begin(next.target);
      else if (state === 'waiting' && cycles++ < CYCLES_SHOWN) {
        reportCycle(
          stack.slice(stack.findIndex(({ position }) => position === next.target)),
          rawSteps,
          context,
        );
      }
    }
  }
  return order;
}

function reportCycle(cycle: readonly Frame[], rawSteps: readonly RawStep[], context: CompileContext): void {
  const place = (at?: Origin): string => (at ? `${at.file}:${at.line}` : '');
  const lines = cycle.slice(0, CYCLE_STEPS_SHOWN).map(({ position, via }, index) => {
    const raw = rawSteps[position];
    const next = rawSteps[cycle[(index + 1) % cycle.length]?.position ?? position];
    if (!raw || !next) return '';
    return `  "${raw.id}" (${raw.function}, ${place(raw.at)}) waits for "${next.id}" (${place(via?.at)})`;
  });
  if (cycle.length > lines.length) lines.push(`  ... and ${cycle.length - lines.length} more`);
  const message = `requisite cycle: none of these steps can run first. Remove one requisite.\n${lines.join('\n')}`;
  report(context, { message, at: cycle[0]?.via?.at });
}
