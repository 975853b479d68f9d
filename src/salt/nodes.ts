import type { MapNode, Node } from '../input/node.js';
import { SaltScalar } from './yaml/index.js';

export type Entries = MapNode['entries'];

/** Maps merge key by key, and anything else is replaced. With `joinsLists`, a list gains the items that it lacks. */
export function mergeEntries(base: Entries, over: Entries, joinsLists = false): Entries {
  const entries = new Map(base);
  for (const [key, entry] of over) {
    const under = entries.get(key)?.node;
    let { node } = entry;
    if (under?.kind === 'map' && node.kind === 'map')
      node = { ...node, entries: mergeEntries(under.entries, node.entries, joinsLists) };
    else if (joinsLists && under?.kind === 'list' && node.kind === 'list') {
      const added = node.items.filter((item) => !under.items.some((known) => isSame(known, item)));
      node = { ...node, items: [...under.items, ...added] };
    }
    entries.set(key, node === entry.node ? entry : { ...entry, node });
  }
  return entries;
}

/** A secret equals only itself, because comparing its text would fetch it. */
function isSame(a: Node, b: Node | undefined): boolean {
  if (a.kind === 'list')
    return (
      b?.kind === 'list' &&
      a.items.length === b.items.length &&
      a.items.every((item, index) => isSame(item, b.items[index]))
    );
  if (a.kind === 'map')
    return (
      b?.kind === 'map' &&
      a.entries.size === b.entries.size &&
      [...a.entries].every(([key, { node }]) => isSame(node, b.entries.get(key)?.node))
    );
  if (b?.kind !== 'scalar') return false;
  const areKnown = a.scalar instanceof SaltScalar && b.scalar instanceof SaltScalar;
  return areKnown ? a.scalar.value === b.scalar.value : a.scalar === b.scalar;
}

/** Replaces each scalar node by what `replace` gives. A part in which nothing is replaced stays the same object. */
export function mapScalars(
  node: Node,
  replace: (node: Node & { kind: 'scalar' }, keys: readonly string[]) => Node,
  keys: readonly string[] = [],
): Node {
  if (node.kind === 'scalar') return replace(node, keys);
  if (node.kind === 'list') {
    const items = node.items.map((item) => mapScalars(item, replace, keys));
    return items.every((item, index) => item === node.items[index]) ? node : { ...node, items };
  }
  const entries = [...node.entries].map(
    ([key, entry]) => [key, { ...entry, node: mapScalars(entry.node, replace, [...keys, key]) }] as const,
  );
  const isUnchanged = entries.every(([key, entry]) => entry.node === node.entries.get(key)?.node);
  return isUnchanged ? node : { ...node, entries: new Map(entries) };
}
