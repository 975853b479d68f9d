import type { Origin } from './problem.js';
import { isList, Scalar, type Value } from './value.js';

/** A value from a user's file, with the place where each part of it was written. */
export type Node = ScalarNode | ListNode | MapNode;

export interface ScalarNode {
  readonly kind: 'scalar';
  readonly at: Origin;
  readonly scalar: Scalar;
}

interface ListNode {
  readonly kind: 'list';
  readonly at: Origin;
  readonly items: readonly Node[];
}

export interface MapNode {
  readonly kind: 'map';
  readonly at: Origin;
  readonly entries: ReadonlyMap<string, Entry>;
}

export interface Entry {
  readonly keyAt: Origin;
  readonly node: Node;
}

export function valueOf(node: Node): Value {
  if (node.kind === 'scalar') return node.scalar;
  if (node.kind === 'list') return node.items.map(valueOf);
  const map = new Map<string, Value>();
  for (const [key, entry] of node.entries) map.set(key, valueOf(entry.node));
  return map;
}

/** Turns a value into a node, with the origin `at` for every part of it. */
export function nodeOf(value: Value, at: Origin): Node {
  if (value instanceof Scalar) return { kind: 'scalar', at, scalar: value };
  if (isList(value)) return { kind: 'list', at, items: value.map((item) => nodeOf(item, at)) };
  const entries = new Map([...value].map(([key, item]) => [key, { keyAt: at, node: nodeOf(item, at) }]));
  return { kind: 'map', at, entries };
}

export const isEmptyNode = (node: Node): boolean => node.kind === 'scalar' && node.scalar.isEmpty;
