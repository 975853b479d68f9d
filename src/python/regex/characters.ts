import type { Reader } from './reader.js';

/** The escapes that patterns and replacements share. */
export const CONTROLS: Readonly<Record<string, string>> = {
  a: '\x07',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

const ASCII_SETS: Readonly<Record<string, string>> = { d: '0-9', s: '\\t-\\r ', w: 'A-Za-z0-9_' };
const UNICODE_SETS: Readonly<Record<string, string>> = {
  d: '\\p{Nd}',
  s: '\\p{White_Space}\\x1c-\\x1f',
  w: '\\p{L}\\p{N}_',
};

/** No code point above this has an upper and a lower case. */
const LAST_CASED = 0x1e943;

export interface Alphabet {
  readonly ascii: boolean;
  /**
   * Write out both cases of each letter. That is needed where JavaScript's `i` flag would differ from Python: with
   * `re.ASCII`, or with `(?i:...)` on a part of the pattern.
   */
  readonly bothCases: boolean;
}

/**
 * Returns the contents of a character class for `\d`, `\s` or `\w`. The caller negates it for `\D`, `\S` and `\W`.
 */
export const membersOf = (letter: string, { ascii }: Alphabet): string =>
  (ascii ? ASCII_SETS : UNICODE_SETS)[letter.toLowerCase()] ?? '';

const spelled = (character: string): string =>
  /^\w$/.test(character) ? character : `\\u{${(character.codePointAt(0) ?? 0).toString(16)}}`;

function otherCases(character: string, { ascii, bothCases }: Alphabet): string {
  if (!bothCases || (ascii && character > '\x7f')) return '';
  return [character.toLowerCase(), character.toUpperCase()]
    .filter((other) => other !== character && other.length === character.length)
    .map(spelled)
    .join('');
}

export function literal(character: string, alphabet: Alphabet): string {
  const others = otherCases(character, alphabet);
  return others ? `[${spelled(character)}${others}]` : spelled(character);
}

export function octalCharacter(reader: Reader, digits: string): string {
  const code = parseInt(digits, 8);
  return code > 0xff ? reader.fail(`the octal escape \\${digits} is above \\377`) : String.fromCharCode(code);
}

/** Reads an escape whose backslash has been consumed, and returns its character. */
export function escapedCharacter(reader: Reader): string {
  const start = reader.at - 1;
  const octal = reader.take(/[0-7]{1,3}/y);
  if (octal) return octalCharacter(reader, octal[0]);
  const hex = reader.take(/x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y);
  if (hex) return String.fromCodePoint(parseInt(hex[0].slice(1), 16));
  const character = reader.next();
  if (character === '') reader.fail('a backslash with nothing after it', start);
  if (character === 'N') reader.fail('\\N{...} is not supported; write the character itself', start);
  if (!/[a-z\d]/i.test(character)) return character;
  return CONTROLS[character] ?? reader.fail(`bad escape \\${character}`, start);
}

/** Translates a character class whose `[` has been consumed. */
export function characterSet(reader: Reader, alphabet: Alphabet): string {
  const start = reader.at - 1;
  const negated = reader.take(/\^/y);
  const member = (): string => {
    if (reader.done) reader.fail('a [ that is never closed', start);
    if (reader.take(/\\b/y)) return '\b';
    return reader.take(/\\/y) ? escapedCharacter(reader) : reader.next();
  };
  let members = '';
  // `\W`, `\D` and `\S` translate to negated classes, which JavaScript cannot nest inside a class.
  const complements: string[] = [];
  do {
    const letter = reader.take(/\\([dsw])/iy)?.[1];
    const low = letter ? '' : member();
    if (reader.take(/-(?!\])/y)) {
      const high = letter || reader.take(/\\[dsw]/iy) ? '' : member();
      members += range(low, high, alphabet) ?? reader.fail('bad character range', start);
    } else if (!letter) members += spelled(low) + otherCases(low, alphabet);
    else if (letter >= 'a') members += membersOf(letter, alphabet);
    else complements.push(`[^${membersOf(letter, alphabet)}]`);
  } while (!reader.take(/\]/y));

  if (complements.length === 0) return `[${negated ? '^' : ''}${members}]`;
  // Use a lookahead and not a plain alternation, whose overlapping branches would multiply the backtracking.
  return `(?:(?${negated ? '!' : '='}${[`[${members}]`, ...complements].join('|')})[^])`;
}

function range(low: string, high: string, alphabet: Alphabet): string | undefined {
  const [from, to] = [low.codePointAt(0), high.codePointAt(0)];
  if (from === undefined || to === undefined || from > to) return undefined;
  let members = `${spelled(low)}-${spelled(high)}`;
  for (let code = from; alphabet.bothCases && code <= Math.min(to, LAST_CASED); code++) {
    members += otherCases(String.fromCodePoint(code), alphabet);
  }
  return members;
}
