// One line that names the host makes a whole file differ. What stands under most of its ids is still the same.
import type { Node } from '../../input/node.js';
import { share } from '../../input/shared-nodes.js';
import type { Fragment } from './builder.js';
import type { Parser } from './flow.js';
import type { Recurring } from './recurring.js';

export type Bodies = Recurring<Fragment & { readonly lines: number }>;

const NEXT_KEY = /\n(?![ \t\n#-])/g;
/** A line that begins so ends any body before it, and has no say in how that is read. */
const PLAIN_START = /^[\w/'"]?$/;

/** The value after the colon of a top-level key. `read` must go on to the next key. */
export function readState({ cursor, build }: Parser, bodies: Bodies, read: () => Node): Node {
  const { text, offset, line } = cursor;
  NEXT_KEY.lastIndex = offset;
  if (!NEXT_KEY.test(text) || !PLAIN_START.test(text.charAt(NEXT_KEY.lastIndex))) return read();
  const end = NEXT_KEY.lastIndex;
  const key = `${build.locate(line).line}${end === text.length ? '.' : ':'}${text.slice(offset, end)}`;
  const known = bodies.see(key);
  if (known === undefined) return read();
  if (known && build.repeat(known, line)) {
    cursor.offset = cursor.lineStart = end;
    cursor.line += known.lines;
    return known.node;
  }
  const { node, fragment } = build.fragment(line, read);
  if (fragment && cursor.offset === end)
    bodies.keep(key, { ...fragment, node: share(node), lines: cursor.line - line });
  return node;
}
