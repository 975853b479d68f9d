// Parses YAML's flow style: scalars, aliases, and lists and maps in brackets.
import type { Node } from '../../input/node.js';
import { isSecretTag } from '../../input/secret.js';
import type { StateCache } from './state-cache.js';
import type { Builder, Pair } from './builder.js';
import type { Cursor } from './cursor.js';
import { NOTHING, plainScalar, SaltScalar, taggedScalar } from './scalars.js';
import { plainText, quotedText, type Style } from './texts.js';

export interface Parser {
  readonly cursor: Cursor;
  readonly build: Builder;
  /** The states parsed from earlier renderings of the same file. */
  readonly states?: StateCache;
}

export interface Properties {
  anchor?: string;
  tag?: string;
}

const ANCHOR = /[&*][\w-]+/y;
const ODD_SPACE = /^(?:-|[\w.]+:)?\u00a0/;
const TAG = /![^ \t\n,[\]{}]*/y;

/** Reads one anchor or tag into `into`, if one is next and the node has none yet. Returns whether it did. */
export function takeProperty(cursor: Cursor, into: Properties): boolean {
  if (cursor.char === '&' && into.anchor === undefined) {
    into.anchor = cursor.take(ANCHOR).slice(1) || cursor.fail('text that begins with & needs quotes.');
  } else if (cursor.char === '!' && into.tag === undefined) into.tag = cursor.take(TAG);
  else return false;
  return true;
}

export function textNode(
  { cursor, build }: Parser,
  text: string,
  plain: boolean,
  line: number,
  tag?: string,
): Node {
  if (tag === undefined) return build.scalar(plain ? plainScalar(text) : new SaltScalar(text), line);
  if (isSecretTag(tag)) return build.secret(tag, text, line);
  const why = 'this tag is unknown, or does not suit its value. Put quotes around text that begins with "!".';
  return build.scalar(taggedScalar(text, tag) ?? cursor.fail(why, line), line);
}

/** Parses a scalar, an alias, or a list or map in brackets, with its anchor and tag. */
export function flowNode(parser: Parser, style: Style, indent: number, properties: Properties = {}): Node {
  const { cursor, build } = parser;
  while (takeProperty(cursor, properties)) cursor.skip();
  const { anchor, tag } = properties;
  if (anchor === undefined) return content(parser, style, indent, tag);
  return build.anchored(anchor, () => content(parser, style, indent, tag));
}

function content(parser: Parser, style: Style, indent: number, tag: string | undefined): Node {
  const { cursor, build } = parser;
  const { char, line } = cursor;
  if (char === '*') return build.alias(cursor.take(ANCHOR).slice(1));
  if (char === '"' || char === "'") return textNode(parser, quotedText(cursor, char), false, line, tag);
  if (char === '[') return build.list(() => items(parser, ']', () => listItem(parser)));
  if (char === '{') return build.map(() => items(parser, '}', () => pair(parser, keyOf(parser))));
  if (cursor.text.startsWith('```', cursor.offset)) cursor.fail('remove the Markdown fence (```).');
  if (cursor.isAt('-'))
    cursor.fail('this list item is not part of a list. Start it on its own line, under its key.');
  if (cursor.isAt('?') || (style === 'flow' ? /[@`%|>]/ : /[@`%|>,\]}]/).test(char))
    cursor.fail(`text that begins with ${char} needs quotes.`);
  const text = plainText(cursor, style, indent);
  if (ODD_SPACE.test(text))
    cursor.fail('this line has a non-breaking space where YAML needs an ordinary one.', line);
  return textNode(parser, text, true, line, tag);
}

/**
 * Parses the items inside brackets. Indentation is ignored there, which the output of the `yaml` filter relies on.
 */
function items<Item>({ cursor, build }: Parser, closer: string, read: () => Item): Item[] {
  const { char: opener, line } = cursor;
  const found: Item[] = [];
  cursor.offset++;
  cursor.skip();
  while (cursor.char !== closer) {
    if (cursor.char === ',') cursor.fail('there is nothing before this comma.');
    build.countItem();
    found.push(read());
    cursor.skip();
    if (cursor.text[cursor.offset] === ',') cursor.offset++;
    else if (cursor.text[cursor.offset] !== closer)
      cursor.fail(`the ${opener} on this line is not closed, or a comma is missing.`, line);
    cursor.skip();
  }
  cursor.offset++;
  return found;
}

function keyOf(parser: Parser): Node {
  const { cursor } = parser;
  if (cursor.isAt('?')) cursor.offset++;
  cursor.skip();
  const key = flowNode(parser, 'flow', 0);
  cursor.skip();
  return key;
}

function pair(parser: Parser, key: Node): Pair {
  const { cursor, build } = parser;
  const { line } = cursor;
  if (cursor.char !== ':') return { key, node: build.scalar(NOTHING, line), line };
  cursor.offset++;
  cursor.skip();
  return { key, node: flowNode(parser, 'flow', 0), line };
}

function listItem(parser: Parser): Node {
  const node = keyOf(parser);
  return parser.cursor.char === ':' ? parser.build.map(() => [pair(parser, node)]) : node;
}
