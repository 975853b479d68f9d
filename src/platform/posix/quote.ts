import { quote } from '../../transport/shell-quote.js';

export { quote };

export const quoteAll = (words: readonly string[]): string => words.map(quote).join(' ');

/**
 * The bytes to escape: anything but printable ASCII, `%`, `'` and `\`, and a leading dash, which would be an
 * option.
 */
const NOT_LITERAL = /[^\n\t -$&(-[\]-~]|^-/g;
const ESCAPES = Array.from({ length: 256 }, (_, byte) => `\\${byte.toString(8).padStart(3, '0')}`);

/**
 * Builds a `printf` that prints exactly these bytes. It is a shell builtin, so it needs no process and has no
 * size limit.
 */
export function printBytes(bytes: Uint8Array): string {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
  return `printf '${text.replace(NOT_LITERAL, (character) => ESCAPES[character.charCodeAt(0)] ?? '')}'`;
}
