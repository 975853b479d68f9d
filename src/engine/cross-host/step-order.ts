import type { Outline, OutlineStep } from '../../compile/link/outline.js';
import { withPrereqTargets, type StepKey, type Wait } from '../../compile/model/plan.js';
import { InputError } from '../../input/problem.js';

/** A step on a host, in the graph of the whole run. */
export interface FleetStep {
  readonly host: string;
  readonly step: OutlineStep;
}

interface Vertex extends FleetStep {
  /** What must finish first, in groups. A wait's group is shared by all the hosts that have that wait. */
  readonly needs: { readonly vertices: readonly Vertex[]; readonly wait?: Wait; next: number }[];
  isDone: boolean;
}

const CYCLE_STEPS_SHOWN = 40;

/** The steps of the hosts of a run, linked by their requisites on their own host and on others. */
export class StepGraph {
  private readonly byHost = new Map<string, Map<StepKey, Vertex>>();

  constructor(outlines: ReadonlyMap<string, Outline>) {
    for (const [host, { steps }] of outlines)
      this.byHost.set(
        host,
        new Map(steps.map((step) => [step.key, { host, step, needs: [], isDone: false }])),
      );
    const groups = new Map<StepKey, Vertex[]>();
    const groupOf = ({ hosts, steps }: Wait): Vertex[] =>
      hosts.flatMap((host) =>
        (outlines.get(host)?.find(steps) ?? []).flatMap(({ key }) => this.byHost.get(host)?.get(key) ?? []),
      );

    for (const own of this.byHost.values()) {
      for (const { step, needs } of own.values()) {
        // The targets of `listen` and `prereq` may come later.
        const { listen, prereq, ...earlier } = step.requisites;
        const vertices = Object.values(earlier).flatMap((keys) => keys.flatMap((key) => own.get(key) ?? []));
        if (vertices.length > 0) needs.push({ vertices, next: 0 });
        const waiting = withPrereqTargets(step, (key) => own.get(key)?.step);
        for (const wait of waiting.flatMap(({ waits }) => waits ?? [])) {
          if (!groups.has(wait.key)) groups.set(wait.key, groupOf(wait));
          needs.push({ vertices: groups.get(wait.key) ?? [], wait, next: 0 });
        }
      }
    }
  }

  /** The given steps and all that they need, on any host. */
  withNeeds(
    wanted: (host: string, steps: readonly OutlineStep[]) => Iterable<StepKey>,
  ): Map<string, Set<StepKey>> {
    const reached = new Set<Vertex>();
    for (const [host, own] of this.byHost) {
      for (const key of wanted(
        host,
        [...own.values()].map(({ step }) => step),
      )) {
        const vertex = own.get(key);
        if (vertex) reached.add(vertex);
      }
    }
    const keys = new Map<string, Set<StepKey>>();
    for (const { host, step, needs } of reached) {
      keys.set(host, (keys.get(host) ?? new Set<StepKey>()).add(step.key));
      for (const { vertices, wait } of needs)
        for (const other of vertices) if (!wait || other.host !== host) reached.add(other);
    }
    return keys;
  }

  /**
   * Plays the run through. Hosts take their steps in plan order. Where that would leave them all waiting, an awaited step
   * moves ahead, as a requisite's target does on one host. Returns the order of each host on which one moved.
   * Throws for a cycle.
   */
  order(): Map<string, StepKey[]> {
    const queues = new Map([...this.byHost].map(([host, own]) => [host, [...own.values()].reverse()]));
    const orders = new Map([...queues.keys()].map((host): [string, StepKey[]] => [host, []]));
    const moved = new Set<string>();
    const finish = (vertex: Vertex): void => {
      vertex.isDone = true;
      orders.get(vertex.host)?.push(vertex.step.key);
    };

    while (queues.size > 0) {
      let hasAdvanced = false;
      for (const [host, queue] of queues) {
        for (let next = queue.at(-1); next && (next.isDone || !blockerOf(next)); next = queue.at(-1)) {
          if (!next.isDone) finish(next);
          hasAdvanced = Boolean(queue.pop());
        }
        if (queue.length === 0) queues.delete(host);
      }
      const stuck = hasAdvanced ? undefined : inDeadlock(queues);
      if (!stuck) continue;
      const ready = firstReady(stuck);
      finish(ready);
      moved.add(ready.host);
    }
    return new Map([...orders].filter(([host]) => moved.has(host)));
  }
}

function blockerOf({ host, needs }: Vertex): { vertex: Vertex; wait?: Wait } | undefined {
  for (const need of needs) {
    for (let vertex; (vertex = need.vertices[need.next]); need.next++)
      if (!vertex.isDone && (!need.wait || vertex.host !== host)) return { vertex, wait: need.wait };
  }
  return undefined;
}

/** The current step of a host that is part of a deadlock, and does not only wait for one. */
function inDeadlock(queues: ReadonlyMap<string, readonly Vertex[]>): Vertex | undefined {
  const seen = new Set<Vertex>();
  let current = [...queues.values()][0]?.at(-1);
  while (current && !seen.has(current)) {
    seen.add(current);
    current = queues.get(blockerOf(current)?.vertex.host ?? '')?.at(-1);
  }
  return current;
}

/** Follows what a step waits for, until a step that can run. */
function firstReady(start: Vertex): Vertex {
  const path = new Set<Vertex>();
  for (let current = start; ;) {
    if (path.has(current)) throw cycleError([...path].slice([...path].indexOf(current)));
    path.add(current);
    const blocker = blockerOf(current);
    if (!blocker) return current;
    current = blocker.vertex;
  }
}

function cycleError(cycle: readonly Vertex[]): InputError {
  const title = ({ host, step }: Vertex): string => `"${step.id}" (${step.function}) on ${host}`;
  const links = cycle.flatMap((vertex) => {
    const blocker = blockerOf(vertex);
    return blocker ? [{ from: vertex, ...blocker }] : [];
  });
  const lines = links.slice(0, CYCLE_STEPS_SHOWN).map(({ from, vertex, wait }) => {
    const place = wait ? ` (${wait.at.file}:${wait.at.line})` : '';
    return `  ${title(from)} waits for ${title(vertex)}${place}`;
  });
  if (links.length > lines.length) lines.push(`  ... and ${links.length - lines.length} more`);
  const message = `requisite cycle across hosts: none of these steps can run first. Remove one requisite.\n${lines.join('\n')}`;
  return new InputError('states', { message, at: links.find(({ wait }) => wait)?.wait?.at });
}
