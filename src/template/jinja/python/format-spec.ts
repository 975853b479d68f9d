// Formats one value by a format specification. Both `%` and `.format` use it.
import {
  checkTextLength,
  numberOf,
  PyError,
  PyFloat,
  reprFloat,
  resolveDeferred,
  str,
  type PyValue,
} from '../../../python/index.js';
import { wrongType } from './arguments.js';
import { fixed, general, scientific } from './decimals.js';
import { sliceText, textLength } from './sequences.js';

export interface Spec {
  readonly fill: string;
  readonly align?: string;
  readonly sign?: string;
  readonly alternate: boolean;
  readonly width: number;
  readonly grouping?: string;
  readonly precision?: number;
  readonly type: string;
}

const SPEC = /^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d+)?([,_])?(?:\.(\d+))?([bcdeEfFgGnosxX%])?$/su;
const BASES = new Map(Object.entries({ b: 2, o: 8, x: 16, X: 16, d: 10, n: 10, '': 10 }));

/** Python's `format(value, text)`. */
export function formatValue(given: PyValue, text: string): string {
  if (text === '') return str(given);
  const value = resolveDeferred(given);
  const match = SPEC.exec(text);
  if (!match) throw new PyError(`"${text}" is not a valid format.`);
  const [, fill, align, sign, alternate, zero, width, grouping, precision, type = ''] = match;
  const spec: Spec = {
    fill: fill ?? zero ?? ' ',
    align: align ?? (typeof value === 'string' ? '<' : zero && '='),
    sign,
    alternate: alternate !== undefined,
    width: Number(width ?? 0),
    grouping,
    precision: precision === undefined ? undefined : Number(precision),
    type,
  };
  const number = numberOf(value);
  const misfit = (): never => wrongType(`A value for the format "${text}"`, 'of a kind that fits it', value);
  if (number === undefined || type === 's') {
    const fits = ['', 's'].includes(type) && !(sign ?? alternate ?? grouping) && align !== '=';
    return typeof value === 'string' && fits ? formatText(value, spec) : misfit();
  }
  if (value instanceof PyFloat) return /[bcdoxX]/.test(type) ? misfit() : formatFloat(value.value, spec);
  if (/[efg%]/i.test(type)) return formatFloat(Number(number), spec);
  if (precision !== undefined || (grouping === ',' && /[^d]/.test(type))) return misfit();
  return type === 'c' ? pad('', characterOf(Number(number)), spec) : formatInt(BigInt(number), spec);
}

export function characterOf(code: number): string {
  if (code < 0 || code > 0x10ffff) throw new PyError(`There is no character with the number ${code}.`);
  return String.fromCodePoint(code);
}

export const formatText = (text: string, spec: Spec): string =>
  pad('', sliceText(text, 0, spec.precision), spec);

export function formatInt(value: bigint, spec: Spec): string {
  const base = BASES.get(spec.type) ?? 10;
  checkTextLength(spec.precision ?? 0);
  const digits = (value < 0n ? -value : value).toString(base).padStart(spec.precision ?? 0, '0');
  const prefix = signOf(value < 0n, spec) + (spec.alternate && base !== 10 ? `0${spec.type}` : '');
  const body = grouped(
    spec.type === 'X' ? digits.toUpperCase() : digits,
    base === 10 ? 3 : 4,
    prefix.length,
    spec,
  );
  return pad(prefix, body, spec);
}

export function formatFloat(value: number, spec: Spec): string {
  const size = Math.abs(value) * (spec.type === '%' ? 100 : 1);
  let text = Number.isFinite(size) ? floatDigits(size, spec) : reprFloat(size);
  if (spec.alternate && !text.includes('.')) text = text.replace(/^\d+/, '$&.');
  if (/[EFG]/.test(spec.type)) text = text.toUpperCase();
  if (spec.type === '%') text += '%';
  const sign = signOf(value < 0 || Object.is(value, -0), spec);
  const body = text.replace(/^\d+/, (whole) =>
    grouped(whole, 3, sign.length + text.length - whole.length, spec),
  );
  return pad(sign, body, spec);
}

function floatDigits(size: number, { type, precision, alternate }: Spec): string {
  if (type === '')
    return precision === undefined ? reprFloat(size) : general(size, precision, alternate, true);
  if (/[f%]/i.test(type)) return fixed(size, precision ?? 6);
  return /e/i.test(type) ? scientific(size, precision ?? 6) : general(size, precision ?? 6, alternate);
}

const signOf = (negative: boolean, { sign = '-' }: Spec): string => (negative ? '-' : sign.replace('-', ''));

/**
 * Inserts the grouping separator, also into zero padding. `others` is the length of the sign, prefix and fraction.
 */
function grouped(
  digits: string,
  size: number,
  others: number,
  { grouping, fill, align, width }: Spec,
): string {
  if (!grouping) return digits;
  checkTextLength(width);
  const room = fill === '0' && align === '=' ? width - others : 0;
  const all = digits.padStart(room - Math.floor((room - 1) / (size + 1)), '0');
  const head = all.length % size || size;
  return all.slice(0, head) + all.slice(head).replace(new RegExp(`.{${size}}`, 'g'), `${grouping}$&`);
}

function pad(prefix: string, body: string, { fill, align = '>', width }: Spec): string {
  checkTextLength(width);
  const room = Math.max(0, width - prefix.length - textLength(body));
  if (align === '=') return prefix + fill.repeat(room) + body;
  const before = align === '>' ? room : align === '^' ? room >> 1 : 0;
  return fill.repeat(before) + prefix + body + fill.repeat(room - before);
}
