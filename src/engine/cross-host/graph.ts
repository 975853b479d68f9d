// `tssh compile --graph`: the requisites of a fleet, with equal hosts drawn once.
import type { Outline, OutlineStep } from '../../compile/link/outline.js';
import type { StepKey, StepLabel, Wait } from '../../compile/model/plan.js';
import { describeSelector } from './waits.js';

/** Hosts that have the same steps and requisites, and that the same requisites name. */
export interface GraphGroup {
  readonly node: string;
  readonly hosts: readonly string[];
  readonly steps: readonly (StepLabel & { readonly node: string })[];
}

/** Awaited steps on hosts that were not compiled. */
export interface GraphOutsider {
  readonly node: string;
  readonly hosts: readonly string[];
  readonly steps: string;
}

/** `from` runs before `to`. Both are nodes. */
export interface GraphEdge {
  readonly from: string;
  readonly to: string;
  /** The requisite, or `output`. */
  readonly kind: string;
  readonly acrossHosts: boolean;
}

export interface RequisiteGraph {
  readonly groups: readonly GraphGroup[];
  readonly outside: readonly GraphOutsider[];
  readonly edges: readonly GraphEdge[];
}

interface Group {
  readonly node: string;
  readonly hosts: string[];
  readonly outline: Outline;
  readonly nodes: ReadonlyMap<StepKey, string>;
}

export function requisiteGraph(
  hosts: readonly string[],
  outlines: ReadonlyMap<string, Outline>,
): RequisiteGraph {
  const groups = equalHosts(hosts, outlines);
  const groupOf = new Map(groups.flatMap((group) => group.hosts.map((host) => [host, group] as const)));
  const outside = new Map<string, GraphOutsider>();

  function awaitedNodes(wait: Wait, own: Group): string[] {
    const others = wait.hosts.filter((host) => own.hosts.length > 1 || host !== own.hosts[0]);
    const nodes = [...new Set(others.flatMap((host) => groupOf.get(host) ?? []))].flatMap((group) =>
      wait.steps
        ? (group.outline.find(wait.steps) ?? []).flatMap(({ key }) => group.nodes.get(key) ?? [])
        : group.node,
    );
    const uncompiled = others.filter((host) => !groupOf.has(host));
    if (uncompiled.length === 0) return nodes;
    const steps = describeSelector(wait.steps);
    const key = `${wait.target}\0${steps}`;
    const outsider = outside.get(key) ?? { node: `o${outside.size}`, hosts: uncompiled, steps };
    outside.set(key, outsider);
    return [...nodes, outsider.node];
  }

  function edgesOf({ key, requisites, waits = [] }: OutlineStep, group: Group): GraphEdge[] {
    const node = group.nodes.get(key) ?? '';
    const local = Object.entries(requisites).flatMap(([kind, keys]) =>
      keys
        .flatMap((target) => group.nodes.get(target) ?? [])
        .map((other) => (kind === 'prereq' ? { from: node, to: other } : { from: other, to: node }))
        .map((ends) => ({ ...ends, kind, acrossHosts: false })),
    );
    const remote = waits.flatMap((wait) => {
      const kind = wait.needsOutput ? 'output' : wait.kind;
      return awaitedNodes(wait, group).map((from) => ({ from, to: node, kind, acrossHosts: true }));
    });
    return [...local, ...remote];
  }

  const edges = groups.flatMap((group) => group.outline.steps.flatMap((step) => edgesOf(step, group)));
  return { groups: groups.map(listGroup), outside: [...outside.values()], edges };
}

const listGroup = ({ node, hosts, outline, nodes }: Group): GraphGroup => ({
  node,
  hosts,
  steps: outline.steps.map(({ key, id, function: called, name, sls }) => {
    return { node: nodes.get(key) ?? '', id, function: called, name, sls };
  }),
});

function equalHosts(hosts: readonly string[], outlines: ReadonlyMap<string, Outline>): Group[] {
  const targets = new Map<string, readonly string[]>();
  for (const { steps } of outlines.values())
    for (const wait of steps.flatMap(({ waits }) => waits ?? [])) targets.set(wait.target, wait.hosts);
  const namedBy = new Map<string, string[]>();
  for (const [target, names] of targets)
    for (const name of names) namedBy.set(name, [...(namedBy.get(name) ?? []), target]);

  const groups = new Map<string, Group>();
  for (const host of hosts) {
    const outline = outlines.get(host);
    if (!outline) continue;
    const shape = JSON.stringify([
      namedBy.get(host),
      outline.steps.map(({ key, requisites }) => [key, requisites]),
    ]);
    const node = `g${groups.size}`;
    const group: Group = groups.get(shape) ?? {
      node,
      hosts: [],
      outline,
      nodes: new Map(outline.steps.map(({ key }, place) => [key, `${node}s${place}`])),
    };
    group.hosts.push(host);
    groups.set(shape, group);
  }
  return [...groups.values()];
}
