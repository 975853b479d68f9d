// The groups and hosts of Ansible's inventories, which all of its formats add to.
import { formatCount, LIMITS } from '../../input/limits.js';
import type { Entry } from '../../input/node.js';
import { InputError, type Origin, type Problem } from '../../input/problem.js';
import { Scalar } from '../../input/value.js';
import { nestedTooDeep } from '../membership.js';
import { nameFlaw } from '../names.js';
import { expandRanges, RANGE_FORMS } from '../range.js';

export interface AnsibleSource {
  readonly kind: 'ansible';
  /** Throws an InputError. */
  addTo(graph: Graph): void;
  readonly isScript?: boolean;
}

export type Vars = ReadonlyMap<string, Entry>;

export interface Group {
  readonly name: string;
  readonly at: Origin;
  readonly vars: Map<string, Entry>;
  readonly parents: Set<Group>;
  priority: number;
}

export interface Host {
  readonly at: Origin;
  /** The vars of each mention. The hosts of a range share theirs. */
  readonly vars: Vars[];
  readonly groups: Set<Group>;
}

export function refuse(at: Origin | undefined, message: string): never {
  throw new InputError('inventory', { message, at });
}

const WITH_PORT = /^(?:\[([\da-f:.]*:[\da-f:.]*:[\da-f:.]*)\]|((?:[^:[\]]|\[[^\]]*\])+)):(\d+)$/i;

export class Graph {
  readonly groups = new Map<string, Group>();
  readonly hosts = new Map<string, Host>();
  readonly warnings: Problem[] = [];
  #mentions = 0;

  group(name: string, at: Origin): Group {
    let group = this.groups.get(name);
    if (group) return group;
    const flaw = nameFlaw(name);
    if (flaw) refuse(at, `the name of group ${JSON.stringify(name)} ${flaw}.`);
    this.groups.set(name, (group = { name, at, vars: new Map(), parents: new Set(), priority: 1 }));
    return group;
  }

  setVar(group: Group, name: string, entry: Entry): void {
    if (name !== 'ansible_group_priority') group.vars.set(name, entry);
    else {
      const { node } = entry;
      group.priority = node.kind === 'scalar' ? Math.trunc(Number(node.scalar.value ?? NaN)) : NaN;
      if (Number.isNaN(group.priority)) refuse(entry.keyAt, 'ansible_group_priority must be a whole number.');
    }
  }

  /** Adds the hosts of a pattern such as `web[01:20]:2222`. */
  addPattern(pattern: string, group: Group, vars: Vars, at: Origin): void {
    const [, bracketed, plain, port] = WITH_PORT.exec(pattern) ?? [];
    const expansion = expandRanges((bracketed ?? plain ?? pattern).replaceAll('[:', '[0:'));
    const what = `the name of host ${JSON.stringify(pattern)}`;
    if ('flaw' in expansion) refuse(at, `${what} ${expansion.flaw}.`);
    if (expansion.names[0]?.includes('[')) refuse(at, `${what} has a bad range. ${RANGE_FORMS}.`);
    const portVar: Vars = new Map([
      ['ansible_port', { keyAt: at, node: { kind: 'scalar', at, scalar: Scalar.of(Number(port)) } }],
    ]);
    for (const name of expansion.names) {
      // Ansible takes the port only from a host's first mention.
      if (port !== undefined && !this.hosts.has(name)) this.addHost(name, group, portVar, at);
      this.addHost(name, group, vars, at);
    }
  }

  addHost(name: string, group: Group, vars: Vars, at: Origin): void {
    let host = this.hosts.get(name);
    if (!host) {
      const flaw = nameFlaw(name);
      if (flaw) refuse(at, `the name of host ${JSON.stringify(name)} ${flaw}.`);
      this.hosts.set(name, (host = { at, vars: [], groups: new Set() }));
    }
    host.groups.add(group);
    if (vars.size > 0) host.vars.push(vars);
    if (this.hosts.size > LIMITS.hosts)
      refuse(at, `the inventory has more than the limit of ${formatCount(LIMITS.hosts)} hosts.`);
    if (++this.#mentions > LIMITS.memberships)
      refuse(
        at,
        `ranges and groups take in hosts more than the limit of ${formatCount(LIMITS.memberships)} times.`,
      );
  }

  /** Returns every group but `all`, in the order in which their vars apply: by depth, priority and name. */
  ordered(): Group[] {
    const depths = new Map<Group, number>();
    const depthOf = (group: Group, below: readonly Group[]): number => {
      if (below.includes(group)) {
        const circle = [...below.slice(below.indexOf(group)), group].reverse().map(({ name }) => name);
        refuse(group.at, `group ${JSON.stringify(group.name)} is its own child: ${circle.join(' -> ')}.`);
      }
      if (below.length > LIMITS.groupDepth + 1) throw nestedTooDeep(group.at);
      let depth = depths.get(group);
      if (depth !== undefined) return depth;
      depth = group.name === 'all' ? 0 : 1;
      for (const parent of group.parents) depth = Math.max(depth, depthOf(parent, [...below, group]) + 1);
      if (depth > LIMITS.groupDepth + 1) throw nestedTooDeep(group.at);
      depths.set(group, depth);
      return depth;
    };
    return [...this.groups.values()]
      .map((group) => ({ ...group, group, depth: depthOf(group, []) }))
      .filter(({ name }) => name !== 'all')
      .sort((a, b) => a.depth - b.depth || a.priority - b.priority || (a.name < b.name ? -1 : 1))
      .map(({ group }) => group);
  }
}

/** Returns the names of a host's groups and of all their ancestors. Only a host without any is `ungrouped`. */
export function groupNamesOf(host: Host): string[] {
  const found = new Set(host.groups);
  for (const group of found) for (const parent of group.parents) found.add(parent);
  const names = [...found].map(({ name }) => name).filter((name) => name !== 'all' && name !== 'ungrouped');
  return names.length > 0 ? names : ['ungrouped'];
}
