import { isUtf8 } from 'node:buffer';
import type { Primitive, Value } from '../../../input/value.js';
import {
  compilePattern,
  escapePattern,
  expand,
  findMatchesNow,
  parseReplacement,
  PatternError,
  substitute,
  type Match,
  type Pattern,
} from '../../../python/regex/index.js';
import { ResultCache } from '../../shared/result-cache.js';
import { basename, dirname, fromBase64, hexDigest } from '../../shared/texts.js';
import { textOf, ValueError } from '../values.js';
import { checkLength, helper, type Helper } from './define.js';

const ofText = (usage: string, change: (text: string) => string): Helper =>
  helper(usage, (value) => change(textOf(value)));

function encodeBase64(text: string): string {
  checkLength((Buffer.byteLength(text) * 4) / 3);
  return Buffer.from(text).toString('base64');
}

function decodeBase64(text: string): string {
  const data = /^[A-Za-z\d+/\s]*(?:=\s*){0,2}$/.test(text) ? fromBase64(text) : undefined;
  if (!data) throw new ValueError('this is not Base64.');
  if (!isUtf8(data)) throw new ValueError('this decodes to bytes that are not UTF-8 text.');
  return data.toString();
}

interface Search {
  readonly pattern: Pattern;
  readonly matches: readonly Match[];
}

/** The timeout that a search sets up costs more than most searches. */
const searches = new ResultCache<Search>();

function searching(subject: Value, source: Value, use: (search: Search) => Primitive): Primitive {
  const [text, written] = [textOf(subject), textOf(source)];
  const key = `${written.length} ${written}${text}`;
  try {
    const known = searches.get(key);
    if (known) return use(known);
    const pattern = compilePattern(written);
    return use(searches.set(key, { pattern, matches: findMatchesNow(pattern, text) }));
  } catch (error) {
    throw error instanceof PatternError
      ? new ValueError(`in the pattern "${written}": ${error.message}.`)
      : error;
  }
}

const replaceMatches = (text: Value, source: Value, fresh: Value): Primitive =>
  searching(text, source, ({ pattern, matches }) => {
    const replacement = parseReplacement(textOf(fresh), pattern);
    let length = 0;
    for (const match of matches) checkLength((length += expand(replacement, match).length));
    return substitute(textOf(text), matches, replacement);
  });

export const TEXT_HELPERS = {
  base64_encode: ofText('text', encodeBase64),
  base64_decode: ofText('text', decodeBase64),
  sha256: ofText('text', (text) => hexDigest('sha256', text)),
  basename: ofText('path', basename),
  dirname: ofText('path', dirname),
  regex_escape: ofText('text', escapePattern),
  regex_test: helper('text pattern', (text, source) =>
    searching(text, source, ({ matches }) => matches.length > 0),
  ),
  regex_search: helper('text pattern', (text, source) =>
    searching(
      text,
      source,
      ({ pattern, matches: [match] }) => match?.groups[pattern.groups > 0 ? 1 : 0] ?? null,
    ),
  ),
  regex_replace: helper('text pattern new', replaceMatches),
};
