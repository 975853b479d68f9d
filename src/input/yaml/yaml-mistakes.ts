// Recognises common mistakes in YAML, and words them so that the user knows what to change.
import {
  isCollection,
  isNode,
  isScalar,
  isSeq,
  visit,
  type Document,
  type ErrorCode,
  type YAMLError,
} from 'yaml';
import type { Origin } from '../problem.js';
import { findMisalignedItem } from './yaml-list-indent.js';

export interface YamlText {
  readonly text: string;
  /** Returns the line of an offset, counted from 1. */
  lineAt(offset: number): number;
  readonly locate: (line: number) => Origin;
}

export interface Mistake {
  /** A line of the parsed text, from 1. */
  readonly line: number;
  readonly message: string;
}

const ODD_SPACE = /[\u00a0\u2000-\u200b\u202f\u3000]/;
const ODD_INDENT = new RegExp(`^[ \\t]*-?${ODD_SPACE.source}`);
const ODD_SPACE_AFTER_COLON = new RegExp(`^ *(?:- )?[\\w.]+:${ODD_SPACE.source}`);
const LONGEST_LINE_SEARCHED = 1000;
const NO_COLON = 'expected "key: value" here. Is a colon missing, or the space after it?';
const MISALIGNED = 'this line does not line up with the lines around it. Check its indentation.';

const PLAIN_WORDS: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: 'a backslash inside double quotes starts an escape. Use single quotes, or write \\\\.',
  BAD_INDENT: MISALIGNED,
  BLOCK_AS_IMPLICIT_KEY: 'this value holds ": " or ends in ":", so YAML reads it as a key. Put it in quotes.',
  MULTILINE_IMPLICIT_KEY: NO_COLON,
  TAB_AS_INDENT: 'this line is indented with a tab. YAML allows only spaces.',
};

export const starHint = (rest: string): string => `To use * as a pattern, put it in quotes: '*${rest}'.`;

/** Finds the mistake behind a parser error, and its line. The parser reports only where it gave up. */
export function explainSyntaxError(error: YAMLError, document: Document, source: YamlText): Mistake {
  const lines = source.text.split('\n');
  const line = source.lineAt(error.pos[0]);
  if (/^\s*```/.test(lines[line - 1] ?? '')) return { line, message: 'remove the Markdown fence (```).' };
  if (/^\s*\/\//.test(lines[line - 1] ?? '')) return { line, message: 'a comment begins with #, not //.' };
  const unclosed = findUnclosed(error, document, source);
  if (unclosed) return unclosed;

  // If the parser took a line to continue the previous one, it reports the previous one. So check the next
  // too.
  const next = lines.findIndex((text, index) => index >= line && !/^\s*(?:#|$)/.test(text)) + 1;
  const runsOn =
    /IMPLICIT_KEY$/.test(error.code) &&
    next > 0 &&
    !/: .*:(?: |$)/.test(lines[line - 1]?.slice(0, LONGEST_LINE_SEARCHED) ?? '');
  const suspects =
    runsOn || error.code === 'BAD_INDENT' || /^\s*$/.test(lines[line - 1] ?? '') ? [line, next] : [line];
  for (const suspect of suspects) {
    const mistake = findBadSpace(lines, suspect) ?? findMisalignedItem(lines, suspect, source.locate);
    if (mistake) return mistake;
  }
  const unquoted = findUnquotedPattern(lines[line - 1] ?? '');
  if (unquoted) return { line, message: unquoted };
  if (runsOn && error.code === 'BLOCK_AS_IMPLICIT_KEY') {
    return {
      line: next,
      message: 'this line is indented further than the key above it, which already has a value.',
    };
  }
  return { line, message: reword(error, source.text.slice(error.pos[0], error.pos[0] + 80)) };
}

/** Finds a wrongly indented line that YAML accepts as part of the unquoted scalar between these offsets. */
export function findSwallowedLine(start: number, end: number, source: YamlText): Mistake | undefined {
  const written = source.text.slice(start, end);
  if (!/\n[ \t]*-\s/.test(written) && !ODD_SPACE.test(written)) return undefined;
  const first = source.lineAt(start);
  for (const [index, text] of written.split('\n').entries()) {
    const line = first + index;
    if (ODD_INDENT.test(text) || ODD_SPACE_AFTER_COLON.test(text)) return oddSpace(line);
    if (index === 0 || !/^[ \t]*-\s/.test(text)) continue;
    const lines = source.text.split('\n');
    const message =
      'this list item is indented under a value, so YAML would join it to that text. ' +
      'Line it up with its list, or put the whole text in quotes.';
    return findBadSpace(lines, line) ?? findMisalignedItem(lines, line, source.locate) ?? { line, message };
  }
  return undefined;
}

function oddSpace(line: number): Mistake {
  return {
    line,
    message: 'this line has a non-breaking space where YAML needs an ordinary one. Retype its spaces.',
  };
}

function findBadSpace(lines: readonly string[], line: number): Mistake | undefined {
  const text = lines[line - 1] ?? '';
  if (ODD_INDENT.test(text) || ODD_SPACE_AFTER_COLON.test(text)) return oddSpace(line);
  if (!/^ *\t\s*\S/.test(text) || /^\s*[[{]/.test(lines[0] ?? '')) return undefined;
  const subject = /^\s*-\s/.test(text) ? 'list item' : 'line';
  return { line, message: `this ${subject} is indented with a tab. YAML allows only spaces.` };
}

/**
 * Finds the line of an unclosed quote or bracket. The parser reports where the text ran out, often far below.
 */
function findUnclosed(error: YAMLError, document: Document, source: YamlText): Mistake | undefined {
  const isQuote = /^Missing closing .quote/.test(error.message);
  const isBracket = /^Flow \w+ (?:in block collection )?must/.test(error.message);
  if (!isQuote && !isBracket) return undefined;
  let opener: number | undefined;
  visit(document, (_, node) => {
    if (!isNode(node) || !node.range || node.range[0] > error.pos[0]) return;
    const [start, end] = node.range;
    if (isQuote && isScalar(node) && node.type?.startsWith('QUOTE') && start < error.pos[0]) opener = start;
    if (isBracket && isCollection(node) && node.flow && '[{'.includes(source.text.charAt(start))) {
      const isClosed = source.text[end - 1] === (isSeq(node) ? ']' : '}');
      if (!isClosed || opener === undefined || end >= error.pos[0]) opener = start;
    }
  });
  if (opener === undefined) return undefined;
  const message = `the ${source.text.charAt(opener)} on this line is not closed. Close it, and indent any further lines of it.`;
  return { line: source.lineAt(opener), message };
}

function findUnquotedPattern(text: string): string | undefined {
  const bare = text.slice(0, LONGEST_LINE_SEARCHED).replace(/'[^']*'|"[^"]*"|\s#.*/g, '');
  const [, alias] = /^\s*\*(\S*):(?:\s|$)/.exec(bare) ?? /[\s[,]\*()(?:[\s,\]]|$)/.exec(bare) ?? [];
  if (alias !== undefined) return `an unquoted * starts an alias. ${starHint(alias)}`;
  const [, range] = /[[{,] *(?:\w+: +)?([\w.-]+\[\w+[:-][\w:]+\][\w.*-]*)/.exec(bare) ?? [];
  return range && `inside [ ] or { }, a name with brackets needs quotes: '${range}'.`;
}

function reword(error: YAMLError, rest: string): string {
  const word = /^[^\s:,\]}]*/.exec(rest)?.[0] ?? '';
  if (error.code === 'BAD_SCALAR_START')
    return `text that begins with ${word.charAt(0)} needs quotes: '${word}'.`;
  if (/^-\s/.test(rest))
    return 'this list item is not part of a list. Start it on its own line, under its key.';
  if (error.message.startsWith('Implicit map keys')) return NO_COLON;
  if (error.message.startsWith('Unexpected scalar at node end')) {
    return 'text follows a closing quote or bracket. Put quotes around the whole value.';
  }
  if (/^(?:Unexpected \S+ token in YAML|Sequence item without)/.test(error.message) && /^\w/.test(word))
    return MISALIGNED;
  return PLAIN_WORDS[error.code] ?? `this is not valid YAML: ${error.message.slice(0, 200)}.`;
}
