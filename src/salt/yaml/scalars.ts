import { isUtf8 } from 'node:buffer';
import { PyFloat, str, toInt } from '../../python/index.js';
import { BinaryScalar, Scalar, type Primitive } from '../../input/value.js';

type PyScalar = null | boolean | number | bigint | string | PyFloat;

/** A scalar that remembers its Python value, where a JavaScript number would lose its type or its digits. */
export class SaltScalar extends Scalar {
  constructor(
    readonly python: PyScalar,
    text: string = python === null ? '' : str(python),
  ) {
    super(text, primitiveOf(python));
  }
}

function primitiveOf(python: PyScalar): Primitive {
  if (python instanceof PyFloat) return Number.isFinite(python.value) ? python.value : str(python);
  return typeof python === 'bigint' ? String(python) : python;
}

export const NOTHING = new SaltScalar(null);

const WORDS = new Map<string, SaltScalar>([
  ...['', '~', 'null', 'Null', 'NULL'].map((word) => [word, NOTHING] as const),
  ...spellings(['yes', 'true', 'on'], true),
  ...spellings(['no', 'false', 'off'], false),
]);

function spellings(words: readonly string[], meaning: boolean): [string, SaltScalar][] {
  return words
    .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
    .map((word) => [word, new SaltScalar(meaning)]);
}

const INTEGER = /^[-+]?(?:0b[01_]*[01]_*|0x[\da-fA-F_]*[\da-fA-F]_*|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const FLOAT =
  /^(?:(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*)$/;
const INFINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
/** A longer number stays text: parsing it takes quadratic time, and Python refuses to print it. */
const LONGEST_NUMBER = 4300;

/**
 * Types an unquoted scalar by YAML 1.1, except that `0644` is 644 and a date is text, as in Salt. The scalar's
 * `text` keeps a spelling such as `0644` or `1.10`.
 */
export function plainScalar(text: string): SaltScalar {
  const word = WORDS.get(text);
  if (word) return word;
  if (!/^[-+.\d]/.test(text) || text.length > LONGEST_NUMBER) return new SaltScalar(text);
  if (INTEGER.test(text)) return new SaltScalar(integerOf(text), /^0\d+$/.test(text) ? text : undefined);
  if (FLOAT.test(text)) {
    const size = digitGroups(text).reduce((sum, group) => sum * 60 + Number(group), 0);
    return new SaltScalar(new PyFloat(text.startsWith('-') ? -size : size), text);
  }
  if (!INFINITE.test(text)) return new SaltScalar(text);
  return new SaltScalar(new PyFloat(/nan/i.test(text) ? NaN : text.startsWith('-') ? -Infinity : Infinity));
}

const digitGroups = (text: string): string[] => text.replace(/^[-+]|_/g, '').split(':');

function integerOf(text: string): number | bigint {
  // Salt strips leading zeros only at the very start of the text, so a signed number such as `-010` is still
  // octal.
  const isOctal = /^[-+]0[0-7_]*[0-7]/.test(text);
  const size = digitGroups(text).reduce(
    (sum, group) => sum * 60n + BigInt(isOctal ? `0o${group}` : group),
    0n,
  );
  return toInt(text.startsWith('-') ? -size : size);
}

function binaryScalar(base64: string): Scalar | undefined {
  const bytes = Buffer.from(base64, 'base64');
  if (bytes.toString('base64') !== base64) return undefined;
  return isUtf8(bytes) && !bytes.includes(0) ? new SaltScalar(bytes.toString()) : new BinaryScalar(bytes);
}

/** Types a scalar by its tag, such as `!!int`. Returns undefined if the tag is unknown or does not fit the text. */
export function taggedScalar(text: string, tag: string): Scalar | undefined {
  if (tag === '!!binary') return binaryScalar(text.replace(/\s/g, ''));
  if (['!!str', '!!python/unicode', '!!timestamp'].includes(tag)) return new SaltScalar(text);
  const scalar = plainScalar(text);
  const { python } = scalar;
  if (tag === '!!float' && typeof python === 'number') return new SaltScalar(new PyFloat(python));
  const suits = new Map([
    ['!!int', typeof python === 'number' || typeof python === 'bigint'],
    ['!!float', python instanceof PyFloat],
    ['!!bool', typeof python === 'boolean'],
    ['!!null', python === null],
  ]);
  return suits.get(tag) ? scalar : undefined;
}
