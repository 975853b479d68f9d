import type { Framing } from '../shell/framing.js';
import { SERVING } from './library.js';

// Nothing of a user's is ever put into PowerShell's text: it travels as the arguments of the library's functions.

/** A flag arrives as `1` or as nothing, and so does what is absent. */
export type Argument = string | number | boolean | Uint8Array | undefined;

const base64 = (data: string | Uint8Array): string => Buffer.from(data).toString('base64');

function encode(argument: Argument): string {
  if (typeof argument === 'object') return `b${base64(argument)}`;
  return `s${base64(argument === true ? '1' : argument === false ? '' : String(argument ?? ''))}`;
}

/** One line of a script: a function of the library, with its arguments. */
export const call = (name: string, ...args: readonly Argument[]): string => callWith(name, args);

export const callWith = (name: string, args: readonly Argument[]): string =>
  [name, ...args.map(encode)].join(' ');

/** The line that adds functions to the library. */
export const define = (library: string): string => `+${base64(library)}`;

/** The line that ends a part. Its word is 0, unless a call of that part has failed. */
export const END_PART = '=';

/** The line that has a part skipped unless the one before it succeeded. */
export const AFTER_SUCCESS = 'Assert-Previous';

const line = (script: string): string => `${script.replaceAll('\n', ';')}!\n`;

export const powershell: Framing = {
  opening: (mark) => `${base64(SERVING)}\n${mark}\n`,
  request: (script) => line(`${script}\n${call('Send-Part', 'end')}`),
  noReply: line,
  last: (script) => line(`${script}\n${END_PART}\nExit-Shell`),
  chunk: (bytes) => (bytes.length === 0 ? '' : line(base64(bytes))),
  // Every field is ended, so what follows the last is none.
  decode: ({ word, fields }) => ({
    word: word.trim(),
    fields: fields.slice(0, -1).map((field) => Buffer.from(field.toString('latin1'), 'base64')),
  }),
};
