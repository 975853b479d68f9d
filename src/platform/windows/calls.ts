import type { Framing } from '../shell/framing.js';
import { SERVING } from './library.js';

// Builds the requests that serve.ps1 reads. Users' text is never put into PowerShell source: it is sent in
// base64, as the arguments of the library's functions.

/** `true` arrives as "1". `false` and `undefined` arrive as the empty string. */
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

/** The line that skips the rest of a part unless the previous part succeeded. */
export const AFTER_SUCCESS = 'Assert-Previous';

/** The shell answers each line of an upload, so short lines show progress even on a slow link. */
const UPLOAD_LINE = /.{1,131072}/g;

const line = (script: string): string => `${script.replaceAll('\n', ';')}!\n`;

export const powershell: Framing = {
  opening: (mark) => `${base64(SERVING)}\n${mark}\n`,
  request: (script) => line(`${script}\n${call('Send-Part', 'end')}`),
  noReply: line,
  last: (script) => line(`${script}\n${END_PART}\nExit-Shell`),
  chunk: (bytes) => base64(bytes).replace(UPLOAD_LINE, line),
  // `Send-Field` ends every field with a marker, so the last piece is dropped. Base64 ignores heartbeats.
  decode: ({ word, fields }) => ({
    word: word.trim(),
    fields: fields.slice(0, -1).map((field) => Buffer.from(field.toString('latin1'), 'base64')),
  }),
};
