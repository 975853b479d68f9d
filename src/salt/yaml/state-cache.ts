// Caches the parse of each state (the value of a top-level id) by its text. One line with the host's name makes a
// whole rendered file differ between hosts, but most of its states are still equal.
import type { Node } from '../../input/node.js';
import { share } from '../../input/shared-nodes.js';
import type { Fragment } from './builder.js';
import type { Parser } from './flow.js';
import type { TextCache } from './text-cache.js';

export type StateCache = TextCache<Fragment & { readonly lines: number }>;

const NEXT_KEY = /\n(?![ \t\n#-])/g;
/**
 * A state is cached only if the next line starts like this. Such a line always ends the state, and cannot change
 * how the state is parsed.
 */
const PLAIN_START = /^[\w/'"]?$/;

/**
 * Returns the value of a top-level key, from the cache or by calling `read`. The cursor is after the key's colon,
 * and `read` must leave it at the next key.
 */
export function readState({ cursor, build }: Parser, states: StateCache, read: () => Node): Node {
  const { text, offset, line } = cursor;
  NEXT_KEY.lastIndex = offset;
  if (!NEXT_KEY.test(text) || !PLAIN_START.test(text.charAt(NEXT_KEY.lastIndex))) return read();
  const end = NEXT_KEY.lastIndex;
  const key = `${build.locate(line).line}${end === text.length ? '.' : ':'}${text.slice(offset, end)}`;
  const known = states.see(key);
  if (known === undefined) return read();
  if (known && build.repeat(known, line)) {
    cursor.offset = cursor.lineStart = end;
    cursor.line += known.lines;
    return known.node;
  }
  const { node, fragment } = build.fragment(line, read);
  if (fragment && cursor.offset === end)
    states.set(key, { ...fragment, node: share(node), lines: cursor.line - line });
  return node;
}
