import type { Node } from './node.js';

const shared = new WeakSet<Node>();

/** Says that a renderer may give this very node to further hosts, so what follows from it is worth keeping. */
export function share(node: Node): Node {
  shared.add(node);
  return node;
}

export const isShared = (node: Node): boolean => shared.has(node);

/** Shares what stands under each key of a file. */
export function shareEntries(root: Node): Node {
  if (root.kind === 'map') for (const { node } of root.entries.values()) share(node);
  return root;
}
