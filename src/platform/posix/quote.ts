import { quote } from '../../transport/shell-quote.js';

export { quote };

export const quoteAll = (words: readonly string[]): string => words.map(quote).join(' ');

/** All but printable ASCII, what printf or the quotes would read, and a dash that would be taken for an option. */
const NOT_LITERAL = /[^\n\t -$&(-[\]-~]|^-/g;
const ESCAPES = Array.from({ length: 256 }, (_, byte) => `\\${byte.toString(8).padStart(3, '0')}`);

/** A command, built into every shell and so free of forks and argument lists, that prints exactly these bytes. */
export function printBytes(bytes: Uint8Array): string {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
  return `printf '${text.replace(NOT_LITERAL, (character) => ESCAPES[character.charCodeAt(0)] ?? '')}'`;
}
