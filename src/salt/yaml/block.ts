// Parses YAML's block style: lists and maps that are structured by indentation.
import type { Node } from '../../input/node.js';
import { readState } from './state-cache.js';
import type { Pair } from './builder.js';
import { BLANKS, type Cursor } from './cursor.js';
import { flowNode, takeProperty, textNode, type Parser, type Properties } from './flow.js';
import { NOTHING } from './scalars.js';
import { blockText, plainLine, quotedText } from './texts.js';

const MISALIGNED = 'this line does not line up with the lines around it. Check its indentation.';
const DIRECTIVE = /%(?:YAML|TAG) [^\n]*/y;

/** Parses the text, which must be a single YAML document. */
export function readDocument(parser: Parser): Node {
  const { cursor } = parser;
  const takeMarker = (marker: string): void => {
    if (cursor.isAtEnd && cursor.text.startsWith(marker, cursor.offset)) cursor.offset += marker.length;
    cursor.skip();
  };
  cursor.skip();
  while (cursor.take(DIRECTIVE) !== '') cursor.skip();
  takeMarker('---');
  const root = blockNode(parser, -1, 'value');
  toNextLine(cursor);
  takeMarker('...');
  if (cursor.char === '') return root;
  return cursor.fail(
    cursor.isAtEnd ? 'a second YAML document starts here, and a file holds only one.' : MISALIGNED,
  );
}

/** Moves to the next token, which must begin its line. */
function toNextLine(cursor: Cursor): void {
  cursor.skip();
  if (cursor.isAtEnd || cursor.beginsLine) return;
  if (/^[ \t]*$/.test(cursor.text.slice(cursor.lineStart, cursor.offset)))
    cursor.fail('this line is indented with a tab. YAML allows only spaces.');
  if (cursor.char === ':')
    cursor.fail('this value holds ": " or ends in ":", so YAML reads it as a key. Put it in quotes.');
  cursor.fail('text follows a closing quote or bracket. Put quotes around the whole value.');
}

/**
 * Parses the child node of a parent that is indented by `indent`. After a key (role `value`), a list may have the
 * parent's own indentation. After a dash (role `item`), a list or map may begin on the same line.
 */
function blockNode(
  parser: Parser,
  indent: number,
  role: 'value' | 'item',
  properties: Properties = {},
): Node {
  const { cursor, build } = parser;
  const { line } = cursor;
  cursor.skip();
  if (cursor.line > line) toNextLine(cursor);
  const { column, beginsLine } = cursor;
  const isList = cursor.isAt('-');
  const { anchor, tag } = properties;
  const named = (read: () => Node): Node => (anchor === undefined ? read() : build.anchored(anchor, read));

  if (
    cursor.isAtEnd ||
    (beginsLine && column < indent + (isList && role === 'value' ? 0 : 1) && !isBlockText(cursor))
  )
    return named(() => textNode(parser, '', true, line, tag));
  if (beginsLine || (role === 'item' && anchor === undefined && tag === undefined)) {
    if (isList) return named(() => build.list(() => listItems(parser, column)));
    if (cursor.isAt('?') || isAtKey(cursor)) return named(() => build.map(() => pairs(parser, column)));
  }
  if (takeProperty(cursor, properties)) return blockNode(parser, indent, role, properties);
  if (!isBlockText(cursor)) return flowNode(parser, 'block', indent, properties);
  const header = cursor.line;
  return named(() => textNode(parser, blockText(cursor, indent), false, header, tag));
}

const isBlockText = ({ char }: Cursor): boolean => char === '|' || char === '>';

function isAtKey(cursor: Cursor): boolean {
  const back = cursor.mark();
  const { line } = cursor;
  for (const properties = {}; takeProperty(cursor, properties);) cursor.take(BLANKS);
  const { char } = cursor;
  if (char === '"' || char === "'") quotedText(cursor, char);
  else if (!/[[{|>#]/.test(char)) plainLine(cursor, 'block');
  cursor.take(BLANKS);
  const isKey = cursor.line === line && cursor.isAt(':');
  back();
  return isKey;
}

function listItems(parser: Parser, indent: number): Node[] {
  const { cursor, build } = parser;
  const items: Node[] = [];
  do {
    cursor.offset++;
    build.countItem();
    items.push(blockNode(parser, indent, 'item'));
  } while (goesOn(cursor, indent) && cursor.isAt('-'));
  return items;
}

function goesOn(cursor: Cursor, indent: number): boolean {
  toNextLine(cursor);
  if (cursor.isAtEnd) return false;
  return cursor.column > indent ? cursor.fail(MISALIGNED) : cursor.column === indent;
}

function pairs(parser: Parser, indent: number): Pair[] {
  const found: Pair[] = [];
  do {
    parser.build.countItem();
    found.push(parser.cursor.isAt('?') ? explicitPair(parser, indent) : simplePair(parser, indent));
  } while (goesOn(parser.cursor, indent));
  return found;
}

function simplePair(parser: Parser, indent: number): Pair {
  const { cursor } = parser;
  const { line } = cursor;
  if (cursor.isAt('-')) cursor.fail('this list item stands among the keys of a map. Check its indentation.');
  if (!isAtKey(cursor)) cursor.fail('expected "key: value" here. Is a colon missing, or the space after it?');
  if (cursor.isAt(':')) cursor.fail('there is no key before this colon. Is a variable empty?');
  const key = flowNode(parser, 'block', Infinity);
  cursor.take(BLANKS);
  cursor.offset++;
  const { states, build } = parser;
  if (!states || indent > 0 || !build.isAtTop) return { key, node: blockNode(parser, indent, 'value'), line };
  const read = (): Node => {
    const node = blockNode(parser, indent, 'value');
    toNextLine(cursor);
    return node;
  };
  return { key, node: readState(parser, states, read), line };
}

/** Parses `? key` and its value. PyYAML writes a long key that way. */
function explicitPair(parser: Parser, indent: number): Pair {
  const { cursor, build } = parser;
  const { line } = cursor;
  cursor.offset++;
  const key = blockNode(parser, indent, 'item');
  if (!goesOn(cursor, indent) || !cursor.isAt(':')) return { key, node: build.scalar(NOTHING, line), line };
  cursor.offset++;
  return { key, node: blockNode(parser, indent, 'item'), line };
}
