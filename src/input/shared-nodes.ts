// A renderer returns the same node to every host for which a state renders to the same YAML. It marks such a node
// with `share`, so that the compiler caches what it derives from that node, and wastes no memory on the others.
import type { Node } from './node.js';

const shared = new WeakSet<object>();

/** Marks a node, or a value derived from one, as likely to come again for another host. */
export function share<Shared extends object>(value: Shared): Shared {
  shared.add(value);
  return value;
}

export const isShared = (value: object): boolean => shared.has(value);

/** Marks the node under each top-level key of a file, which in a state file is the body of each id. */
export function shareEntries(root: Node): Node {
  if (root.kind === 'map') for (const { node } of root.entries.values()) share(node);
  return root;
}
