import { isEmptyNode, type Entry, type Node } from '../../input/node.js';
import { describeNode } from '../../input/schema/bind.js';
import { isUnknownNode } from '../../template/unknown.js';
import { reportDefinite, type CompileContext } from '../model/context.js';

export const isNull = (node: Node): boolean => node.kind === 'scalar' && node.scalar.value === null;

/** Reads a node as a list. A single value is a list of one, and nested lists, as variables give, are flattened. */
export function itemsOf(node: Node): readonly Node[] {
  if (node.kind === 'list') return node.items.every(standsAlone) ? node.items : node.items.flatMap(itemsOf);
  return standsAlone(node) ? [node] : [];
}

export const joinLists = (first: Node, second: Node): Node => ({
  kind: 'list',
  at: second.at,
  items: [...itemsOf(first), ...itemsOf(second)],
});

const standsAlone = (node: Node): boolean => node.kind !== 'list' && !isEmptyNode(node);

/** Reads a node that must be a map or empty. Anything else is reported, with `rule` as the message. */
export function entriesOf(node: Node, rule: string, context: CompileContext): ReadonlyMap<string, Entry> {
  if (node.kind === 'map') return node.entries;
  if (!isNull(node)) reportWrongShape(node, rule, context);
  return new Map();
}

/** Reports a node that breaks `rule`, unless it is unknown. Either way it is skipped, so the context is incomplete. */
export function reportWrongShape(node: Node, rule: string, context: CompileContext): void {
  context.incomplete = true;
  if (!isUnknownNode(node)) reportDefinite(context, node.at, `${rule}, not ${describeNode(node)}.`);
}
