import { CONTROLS, octalCharacter } from './characters.js';
import type { Match } from './matches.js';
import { Reader } from './reader.js';
import type { Pattern } from './translate.js';

/** A parsed replacement: literal texts, and the numbers of the groups to insert. */
type Replacement = readonly (string | number)[];

/** Reads the `repl` of `re.sub`. Throws a PatternError. */
export function parseReplacement(text: string, pattern: Pattern): Replacement {
  const reader = new Reader(text);
  const pieces: (string | number)[] = [];
  while (!reader.done) pieces.push(reader.take(/[^\\]+/y)?.[0] ?? escaped(reader, pattern));
  return pieces;
}

function escaped(reader: Reader, { groups, names }: Pattern): string | number {
  const { at } = reader;
  reader.next();
  const octal = reader.take(/0[0-7]{0,2}|[0-7]{3}/y);
  if (octal) return octalCharacter(reader, octal[0]);
  const reference = reader.take(/\d\d?|g<([^>]*)>/y);
  if (reference) {
    const name = reference[1] ?? reference[0];
    const number = /^\d+$/.test(name) ? Number(name) : (names.get(name) ?? Infinity);
    const hint = /^\d\d$/.test(reference[0]) ? ' (before a digit, write \\g<1>)' : '';
    return number <= groups ? number : reader.fail(`the pattern has no group ${name}${hint}, named`, at);
  }
  const character = reader.next();
  if (character === '\\') return character;
  if (/[^a-z]/i.test(character)) return `\\${character}`;
  return CONTROLS[character] ?? reader.fail(`bad escape \\${character} (a backslash is \\\\)`, at);
}

/** Builds the replacement text for one match. A group that did not match gives ''. */
export const expand = (replacement: Replacement, { groups }: Pick<Match, 'groups'>): string =>
  replacement.map((piece) => (typeof piece === 'string' ? piece : (groups[piece] ?? ''))).join('');

/** `re.sub`, given the matches that were found in `text`. */
export function substitute(text: string, matches: readonly Match[], replacement: Replacement): string {
  let result = '';
  let from = 0;
  for (const match of matches) {
    result += text.slice(from, match.start) + expand(replacement, match);
    from = match.end;
  }
  return result + text.slice(from);
}
