import { randomBytes } from 'node:crypto';
import type { Node } from '../input/node.js';
import { Secret } from '../input/secret.js';
import { Scalar, type Value } from '../input/value.js';

/** The placeholder for an unknown value inside text. It is random, so no user's text contains it. */
export const UNKNOWN_TEXT = `unknown${randomBytes(8).toString('hex')}`;

/**
 * Stands for a value that only a real host can supply, such as a fact, while a tree is checked without connecting.
 * The real value may be a scalar, a list or a map.
 */
export class Unknown extends Scalar {
  /** With `keys`, the value is known to be a map with no other keys. */
  constructor(readonly keys?: readonly string[]) {
    super(UNKNOWN_TEXT, UNKNOWN_TEXT);
  }
}

export const UNKNOWN = new Unknown();

export const isUnknownText = (text: string): boolean => text.includes(UNKNOWN_TEXT);

export const isUnknownNode = (node: Node): boolean =>
  node.kind === 'scalar' && isUnknownText(node.scalar.text);

const answers = new WeakMap<object, boolean>();

/** Like `holdsUnknown`, for a value. It fetches no secret, and searches each list or map once. */
export function hasUnknownPart(value: Value): boolean {
  if (value instanceof Scalar) return !(value instanceof Secret) && isUnknownText(value.text);
  const answer = answers.get(value) ?? [...value.values()].some(hasUnknownPart);
  answers.set(value, answer);
  return answer;
}

export function holdsUnknown(node: Node): boolean {
  if (node.kind === 'scalar') return isUnknownText(node.scalar.text);
  if (node.kind === 'list') return node.items.some(holdsUnknown);
  for (const [key, entry] of node.entries) if (isUnknownText(key) || holdsUnknown(entry.node)) return true;
  return false;
}
