// How PyYAML and libyaml quote and escape scalars.
import { PyFloat, reprFloat } from '../../../python/index.js';

/** Text that YAML 1.1 would read as something else, if it had no quotes. */
const NOT_TEXT = new RegExp(
  `^(?:${[
    'yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF',
    '|~|null|Null|NULL|<<|=',
    String.raw`[-+]?(?:0b[01_]+|0[0-7_]*|0x[\da-fA-F_]+|[1-9][\d_]*(?::[0-5]?\d)*)`,
    String.raw`(?:[-+]?\d[\d_]*\.|\.\d)[\d_]*(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*`,
    String.raw`[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)`,
    String.raw`\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?`,
  ].join('|')})$`,
);

export const LINE_BREAK = /[\n\r\x85\u2028\u2029]/;
const UNPRINTABLE = /[^\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const SPACE_AT_BREAK = / [\n\u2028\u2029]|[\n\u2028\u2029] /;
const NEVER_PLAIN = /^(?:---|\.\.\.|[ #,[\]{}&*!|>'"%@`]|[-?](?: |$))|:(?: |$)| #| $/;
const NOT_PLAIN_IN_FLOW = /[,?:[\]{}]/;

export function quoteFor(text: string, inFlow: boolean, unicode: boolean): '' | "'" | '"' {
  if (UNPRINTABLE.test(text) || SPACE_AT_BREAK.test(text) || (!unicode && /[^\n -~]/.test(text))) return '"';
  const unfit = LINE_BREAK.test(text) || NEVER_PLAIN.test(text) || (inFlow && NOT_PLAIN_IN_FLOW.test(text));
  return unfit || NOT_TEXT.test(text) ? "'" : '';
}

const SHORT_ESCAPES = new Map(
  Array.from('\0\x07\b\t\n\v\f\r\x1b"\\\x85\xa0\u2028\u2029', (char, index) => [
    char,
    '0abtnvfre"\\N_LP'.charAt(index),
  ]),
);

/** Escapes one character for a double-quoted scalar. */
export function escapeForYaml(char: string, unicode: boolean): string {
  const isSafe = unicode ? !UNPRINTABLE.test(char) && !LINE_BREAK.test(char) : /[ -~]/.test(char);
  if (isSafe && char !== '"' && char !== '\\') return char;
  const hex = (char.codePointAt(0) ?? 0).toString(16).toUpperCase();
  const [letter, length] = hex.length <= 2 ? ['x', 2] : hex.length <= 4 ? ['u', 4] : ['U', 8];
  return `\\${SHORT_ESCAPES.get(char) ?? letter + hex.padStart(length, '0')}`;
}

export function spellForYaml(value: null | boolean | number | bigint | PyFloat): string {
  if (!(value instanceof PyFloat)) return String(value);
  return reprFloat(value.value)
    .replace(/inf|nan/, '.$&')
    .replace(/^(-?\d)e/, '$1.0e');
}
