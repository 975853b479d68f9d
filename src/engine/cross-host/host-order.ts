import { InputError } from '../../input/problem.js';

/** For each host of the run, in the order of the selection: the hosts of the run that it waits for. */
export type HostGraph = ReadonlyMap<string, readonly string[]>;

const HOSTS_NAMED = 10;

/**
 * Groups the hosts that wait for each other, with Tarjan's algorithm. A group comes after those that it waits for, and
 * otherwise in the order of `starts`.
 */
export function groupsOf(graph: HostGraph, starts: Iterable<string> = graph.keys()): string[][] {
  const places = new Map([...graph.keys()].map((host, place) => [host, place]));
  const lowest = new Map<string, number>();
  const stack: string[] = [];
  const groups: string[][] = [];
  function visit(host: string): number {
    const known = lowest.get(host);
    if (known !== undefined) return known;
    const depth = stack.push(host) - 1;
    lowest.set(host, depth);
    let low = depth;
    for (const other of graph.get(host) ?? []) low = Math.min(low, visit(other));
    lowest.set(host, low);
    if (low < depth) return low;
    const group = stack.splice(depth).sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
    for (const member of group) lowest.set(member, Infinity);
    groups.push(group);
    return Infinity;
  }
  for (const host of starts) visit(host);
  return groups;
}

/**
 * Puts awaited hosts in the same batch as their waiting hosts, or an earlier one. The last of `sizes` repeats. A batch is
 * smaller than its size if the next group would not fit in it.
 */
export function batchesOf(graph: HostGraph, sizes: readonly number[]): string[][] {
  const repeating = sizes.at(-1) ?? 1;
  // A group that is too large for the later batches must get one of the first.
  const large = groupsOf(graph).filter(({ length }) => length > repeating);
  const left = new Set(groupsOf(graph, [...large.flat(), ...graph.keys()]));
  const placed = new Set<string>();
  const batches: string[][] = [];
  while (left.size > 0) {
    const size = sizes[batches.length] ?? repeating;
    const batch: string[] = [];
    for (const group of left) {
      if (batch.length === size) break;
      if (batch.length + group.length > size) continue;
      const members = new Set(group);
      if (!group.every((host) => graph.get(host)?.every((other) => placed.has(other) || members.has(other))))
        continue;
      left.delete(group);
      batch.push(...group);
      for (const host of group) placed.add(host);
    }
    if (batch.length === 0) throw refusal([...left].find(({ length }) => length > size) ?? [], size);
    batches.push(batch);
  }
  return batches;
}

function refusal(group: readonly string[], size: number): InputError {
  const more = group.length > HOSTS_NAMED ? ` and ${group.length - HOSTS_NAMED} more` : '';
  const message =
    `--batch: ${group.slice(0, HOSTS_NAMED).join(', ')}${more} wait for each other, so they must be in one batch, ` +
    `but that batch has room for ${size}. Give batches of at least ${group.length}, or apply them without --batch.`;
  return new InputError('usage', { message });
}
