// Reads the text of unquoted, quoted and block scalars.
import { BLANKS, REST_OF_LINE, type Cursor } from './cursor.js';

const PLAIN_WORD = { block: /[^ \t\n:]+|:(?![ \t\n]|$)/y, flow: /[^ \t\n:,[\]{}]+|:(?![ \t\n,[\]{}]|$)/y };
const SPACES = / */y;

export type Style = keyof typeof PLAIN_WORD;

/** Reads one line of an unquoted scalar, without its trailing blanks. */
export function plainLine(cursor: Cursor, style: Style): string {
  const start = cursor.offset;
  let end = start;
  while (cursor.take(PLAIN_WORD[style]) !== '') {
    end = cursor.offset;
    if (cursor.take(BLANKS) !== '' && cursor.char === '#') break;
  }
  cursor.offset = end;
  return cursor.text.slice(start, end);
}

/** Reads an unquoted scalar. Outside brackets, it continues on lines that are indented further than `indent`. */
export function plainText(cursor: Cursor, style: Style, indent: number): string {
  let text = plainLine(cursor, style);
  for (;;) {
    const back = cursor.mark();
    const breaks = takeBreaks(cursor);
    const goesOn = breaks > 0 && !cursor.isAtEnd && cursor.char !== '#';
    const more = goesOn && (style === 'flow' || cursor.column > indent) ? plainLine(cursor, style) : '';
    if (more === '') {
      back();
      return text;
    }
    text += folded(breaks) + more;
  }
}

const folded = (breaks: number): string => (breaks === 1 ? ' ' : '\n'.repeat(breaks - 1));

/** Moves past white space, and counts its line ends. */
function takeBreaks(cursor: Cursor): number {
  let breaks = 0;
  for (cursor.take(BLANKS); cursor.char === '\n'; cursor.take(BLANKS)) {
    cursor.takeLineEnd();
    breaks++;
  }
  return breaks;
}

const QUOTED_WORD = { "'": /[^' \t\n]+/y, '"': /[^"\\ \t\n]+/y };

/** Reads a quoted scalar. Its continuation lines may have any indentation. */
export function quotedText(cursor: Cursor, quote: "'" | '"'): string {
  const { line } = cursor;
  let text = '';
  for (cursor.offset++; ;) {
    text += cursor.take(QUOTED_WORD[quote]);
    if (cursor.isAtEnd) cursor.fail(`the ${quote} on this line is not closed.`, line);
    if (cursor.char === quote) {
      cursor.offset++;
      if (quote === '"' || cursor.text[cursor.offset] !== quote) return text;
      text += cursor.text.charAt(cursor.offset++);
    } else if (cursor.char === '\\') {
      text += escaped(cursor);
    } else {
      const blanks = cursor.take(BLANKS);
      const breaks = takeBreaks(cursor);
      text += breaks === 0 ? blanks : folded(breaks);
    }
  }
}

const ESCAPE_NAMES = '0abt\tnvfre "/\\N_LP';
const ESCAPE_MEANINGS = '\0\x07\b\t\t\n\v\f\r\x1b "/\\\x85\xa0\u2028\u2029';
const CODE_POINT = /x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y;

function escaped(cursor: Cursor): string {
  cursor.offset++;
  if (cursor.char === '\n') return '\n'.repeat(takeBreaks(cursor) - 1);
  const code = cursor.take(CODE_POINT);
  if (code !== '') return String.fromCodePoint(parseInt(code.slice(1), 16));
  const known = cursor.char === '' ? -1 : ESCAPE_NAMES.indexOf(cursor.char);
  if (known < 0)
    cursor.fail('a backslash inside double quotes starts an escape. Use single quotes, or write \\\\.');
  cursor.offset++;
  return ESCAPE_MEANINGS.charAt(known);
}

const BLOCK_HEADER = /[|>](?:[-+][1-9]?|[1-9][-+]?)?/y;

/** Reads a `|` or `>` block scalar, whose lines are indented further than `parent`. */
export function blockText(cursor: Cursor, parent: number): string {
  const header = cursor.take(BLOCK_HEADER);
  if (!/^[ \t]*(?:#|$)/.test(cursor.take(REST_OF_LINE)))
    cursor.fail(`the text after "${header}" must begin on the next line.`);
  const given = /\d/.exec(header)?.[0];
  let indent = given === undefined ? undefined : Math.max(parent, 0) + Number(given);
  let least = Math.max(parent + 1, 1);
  let text = '';
  let previous: string | undefined;
  let breaks = -1;

  while (cursor.char === '\n') {
    cursor.takeLineEnd();
    breaks++;
    const depth = cursor.take(SPACES).length;
    const isBlank = cursor.text[cursor.offset] === '\n' || cursor.offset === cursor.text.length;
    if (indent === undefined) least = Math.max(least, depth);
    if (isBlank && depth <= (indent ?? depth)) continue;
    if (depth < (indent ??= least)) break;
    cursor.offset = cursor.lineStart + indent;
    const line = cursor.take(REST_OF_LINE);
    const folds =
      header.startsWith('>') && previous !== undefined && !/^[ \t]/.test(previous) && !/^[ \t]/.test(line);
    text += (folds ? folded(breaks) : '\n'.repeat(breaks)) + line;
    previous = line;
    breaks = 0;
  }
  if (header.includes('+')) return text + '\n'.repeat(Math.max(breaks, 0));
  return header.includes('-') || previous === undefined || breaks === 0 ? text : `${text}\n`;
}
