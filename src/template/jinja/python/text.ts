// Python's `str` operations, shared by the text methods and the filters of the same names.
import { joinChecked, PyError } from '../../../python/index.js';
import { checkListLength } from './arguments.js';
import { repeatText } from './arithmetic.js';
import { textLength } from './sequences.js';
import { SPACE, stripEnd, stripStart } from './white-space.js';

const WORD = new RegExp(SPACE.replace('[', '[^') + '+', 'g');

export const capitalize = (text: string): string => text.toLowerCase().replace(/^./su, toTitleCase);

export const titleCase = (text: string): string => text.replace(/\p{Cased}+/gu, capitalize);

/** If a letter's upper case is several letters, only the first stays upper case: ß becomes Ss. */
const toTitleCase = (char: string): string =>
  char.toUpperCase().replace(/(?<=^.).+/su, (rest) => rest.toLowerCase());

export function center(text: string, width: number, fill = ' '): string {
  const room = width - textLength(text);
  if (room <= 0) return text;
  const before = Math.floor(room / 2) + (room & width & 1);
  return repeatText(fill, before) + text + repeatText(fill, room - before);
}

/** `most` limits the number of replacements. In all functions of this file, a negative `most` means no limit. */
export function replace(text: string, old: string, replacement: string, most: number): string {
  const parts = old === '' ? ['', ...Array.from(text), ''] : text.split(old);
  checkListLength(parts.length);
  if (most >= 0 && most < parts.length - 1) parts.push(parts.splice(most).join(old));
  return joinChecked(parts, replacement, String);
}

export function split(text: string, separator: string | undefined, most: number): string[] {
  if (separator === '') throw new PyError('The separator cannot be empty. For the characters, use "| list".');
  const parts = separator === undefined ? splitWords(text, most) : text.split(separator);
  checkListLength(parts.length);
  if (most >= 0 && most < parts.length - 1) parts.push(parts.splice(most).join(separator));
  return parts;
}

function splitWords(text: string, most: number): string[] {
  const words: string[] = [];
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (words.length === most) return [...words, stripStart(text.slice(index))];
    checkListLength(words.push(word));
  }
  return words;
}

export const reverseText = (text: string): string => Array.from(text).reverse().join('');

export function splitFromEnd(text: string, separator: string | undefined, most: number): string[] {
  const mirrored = reverseText(separator === undefined ? stripEnd(text) : text);
  return split(mirrored, separator && reverseText(separator), most)
    .map(reverseText)
    .reverse();
}

export function expandTabs(text: string, size: number): string {
  let column = 0;
  return joinChecked(text, '', (char) => {
    const shown = char === '\t' ? repeatText(' ', size > 0 ? size - (column % size) : 0) : char;
    column = char === '\n' || char === '\r' ? 0 : column + textLength(shown);
    return shown;
  });
}
