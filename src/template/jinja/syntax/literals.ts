import { PyFloat, toInt, type PyValue } from '../../../python/index.js';
import type { Token } from './lexer.js';
import { JinjaSyntaxError } from './error.js';

const SIMPLE_ESCAPES = new Map(
  Object.entries({
    '\n': '',
    '\\': '\\',
    "'": "'",
    '"': '"',
    a: '\x07',
    b: '\b',
    f: '\f',
    n: '\n',
    r: '\r',
    t: '\t',
    v: '\v',
  }),
);

export const NAMED_CONSTANTS: ReadonlyMap<string, PyValue> = new Map(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);

/** Decodes a string literal. As in Python, an unknown escape keeps its backslash: `'C:\scratch'`. */
export function readString({ text, line }: Token): string {
  const escapes = /\\([0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)/gs;
  return text.slice(1, -1).replace(escapes, (whole, escape: string) => {
    if (/^[0-7]/.test(escape)) return String.fromCodePoint(parseInt(escape, 8));
    if (!/^[xuUN]/.test(escape)) return SIMPLE_ESCAPES.get(escape) ?? whole;
    const code = parseInt(escape.slice(1), 16);
    if (code <= 0x10ffff) return String.fromCodePoint(code);
    throw new JinjaSyntaxError(
      `"${whole}" starts an escape that is not valid. For a backslash, write two.`,
      line,
    );
  });
}

export function readNumber({ kind, text }: Token): PyValue {
  const digits = text.replaceAll('_', '');
  return kind === 'float' ? new PyFloat(Number(digits)) : toInt(BigInt(digits));
}
