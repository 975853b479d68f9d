import {
  defineFunction,
  numberOf,
  PyError,
  PyFloat,
  Undefined,
  type PyValue,
} from '../../../python/index.js';
import { LIMITS } from '../../../input/limits.js';
import { asFlag, asInt, asNumber, wrongType } from '../python/arguments.js';
import { checkedInt, signed } from '../python/arithmetic.js';
import { divideToEven, fixed, scaled } from '../python/decimals.js';
import { strip } from '../python/white-space.js';

const DIGITS = String.raw`\d+(?:_\d+)*`;
const FLOAT = new RegExp(`^[-+]?(?:${DIGITS}(?:\\.(?:${DIGITS})?)?|\\.${DIGITS})(?:e[-+]?${DIGITS})?$`, 'i');
const PREFIXES = new Map(Object.entries({ '0b': 2, '0o': 8, '0x': 16 }));

/** Python's `float(value)`, or `undefined` where that fails. */
export function readFloat(value: PyValue): number | undefined {
  if (value instanceof Undefined) value.fail();
  if (typeof value !== 'string') return numberOf(value) === undefined ? undefined : asNumber(value);
  const text = strip(value);
  if (/^[-+]?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  if (/^[-+]?nan$/i.test(text)) return NaN;
  return FLOAT.test(text) ? Number(text.replaceAll('_', '')) : undefined;
}

/** Python's `int(text, base)`, or `undefined` where that fails. */
export function readInt(text: string, givenBase = 10): PyValue | undefined {
  const [, sign, written] = /^([-+]?)([\da-z]+(?:_[\da-z]+)*)$/.exec(strip(text).toLowerCase()) ?? [];
  if (written === undefined || written.length > LIMITS.templateDigits) return undefined;
  const prefixed = PREFIXES.get(written.slice(0, 2));
  const base = givenBase === 0 ? (prefixed ?? 10) : givenBase;
  const digits = Array.from(written.slice(prefixed === base ? 2 : 0).replaceAll('_', ''), (digit) =>
    parseInt(digit, 36),
  );
  if (base < 2 || base > 36 || digits.length === 0 || digits.some((digit) => digit >= base)) return undefined;
  const size = digits.reduce((sum, digit) => sum * BigInt(base) + BigInt(digit), 0n);
  return checkedInt(sign === '-' ? -size : size);
}

function toWhole(value: PyValue, base: PyValue): PyValue | undefined {
  if (typeof value === 'bigint') return value;
  const exact = typeof value === 'string' ? readInt(value, asInt(base, 'The base')) : undefined;
  if (exact !== undefined) return exact;
  const number = readFloat(value);
  return number !== undefined && Number.isFinite(number) ? checkedInt(BigInt(Math.trunc(number))) : undefined;
}

function roundToEven(value: PyValue, places: number): PyValue {
  const number = numberOf(value) ?? wrongType('What is rounded', 'a number', value);
  if (value instanceof PyFloat) {
    if (!Number.isFinite(value.value)) return value;
    return new PyFloat(
      Math.sign(value.value) * Number(`${scaled(Math.abs(value.value), places)}e${-places}`),
    );
  }
  if (places >= 0) return number;
  const [unit, sign] = [10n ** BigInt(Math.min(-places, LIMITS.templateDigits + 1)), number < 0 ? -1n : 1n];
  return checkedInt(sign * divideToEven(sign * BigInt(number), unit) * unit);
}

function describeSize(bytes: number, binary: boolean): string {
  const base = binary ? 1024 : 1000;
  if (bytes === 1) return '1 Byte';
  if (bytes < base) return `${Math.trunc(bytes)} Bytes`;
  let power = 1;
  while (power < 8 && bytes >= base ** (power + 1)) power++;
  const letter = (binary ? 'KMGTPEZY' : 'kMGTPEZY').charAt(power - 1);
  return `${fixed((base * bytes) / base ** (power + 1), 1)} ${letter}${binary ? 'iB' : 'B'}`;
}

export const NUMBER_FILTERS = [
  defineFunction('abs', ['value'], ([value]) => {
    const number = asNumber(value);
    return signed(number < 0 || Object.is(number, -0) ? '-' : '+', value);
  }),
  defineFunction(
    'int',
    ['value', 'default?', 'base?'],
    ([value, fallback = 0, base = 10]) => toWhole(value, base) ?? fallback,
  ),
  defineFunction('float', ['value', 'default?'], ([value, fallback = new PyFloat(0)]) => {
    const number = readFloat(value);
    return number === undefined ? fallback : new PyFloat(number);
  }),
  defineFunction('round', ['value', 'precision?', 'method?'], ([value, precision = 0, method = 'common']) => {
    const places = asInt(precision, 'The precision');
    if (method === 'common') return roundToEven(value, places);
    if (method !== 'ceil' && method !== 'floor')
      throw new PyError('round has the methods "common", "ceil" and "floor".');
    const power = Number(`1e${places}`);
    // Python's `ceil` and `floor` return an int, which has no -0. Adding zero turns -0 into 0.
    return new PyFloat((Math[method](asNumber(value) * power) + 0) / power);
  }),
  defineFunction('filesizeformat', ['value', 'binary?'], ([value, binary]) => {
    const bytes = readFloat(value) ?? NaN;
    return Number.isFinite(bytes)
      ? describeSize(bytes, asFlag(binary))
      : wrongType('A size', 'a number', value);
  }),
];
