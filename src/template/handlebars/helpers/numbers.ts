import { formatCount, LIMITS } from '../../../input/limits.js';
import { isList, Scalar, type Value, type ValueList } from '../../../input/value.js';
import { hexDigest } from '../../shared/texts.js';
import { numberOf, textOf, ValueError } from '../values.js';
import { helper, refuseText, type Helper } from './define.js';

const asNumber = (value: Value): number => numberOf(value) ?? refuseText('a number', value);

export function asWhole(value: Value): number {
  const number = asNumber(value);
  return Number.isInteger(number) ? number : refuseText('a whole number', value);
}

function asDivisor(value: Value): number {
  const number = asNumber(value);
  if (number === 0) throw new ValueError('this divides by zero.');
  return number;
}

/** Drops the error of binary fractions, so that 0.1 + 0.2 is 0.3 and the floor of 4.35 * 100 is 435. */
function exact(number: number): number {
  if (!(Math.abs(number) <= Number.MAX_SAFE_INTEGER))
    throw new ValueError('the result is too large to be exact.');
  return Number.isInteger(number) ? number : Number(number.toPrecision(15));
}

/** Defines a helper that combines numbers, each given alone or in a list. */
const folding = (combine: (a: number, b: number) => number): Helper =>
  helper('numbers ...', (...values) => {
    const numbers = values.flatMap((value) => (isList(value) ? value : [value])).map(asNumber);
    if (numbers.length === 0) throw new ValueError('the list is empty.');
    return numbers.reduce((a, b) => exact(combine(a, b)));
  });

/** The result has the divisor's sign, as in Jinja. */
const modulo = (a: number, b: number): number =>
  Number.isInteger(a) && Number.isInteger(b)
    ? exact(Number(((BigInt(a) % BigInt(b)) + BigInt(b)) % BigInt(b)))
    : exact(a - b * Math.floor(exact(a / b)));

function round(value: Value, digits?: Value): number {
  const scale = 10 ** (digits ? asWhole(digits) : 0);
  const number = asNumber(value);
  return exact((Math.sign(number) * Math.round(exact(Math.abs(number) * scale))) / scale);
}

function range(first: Value, second?: Value, third?: Value): ValueList {
  const [start, stop] = second ? [asWhole(first), asWhole(second)] : [0, asWhole(first)];
  const step = third ? asWhole(third) : 1;
  if (step === 0) throw new ValueError('the step cannot be 0.');
  const length = Math.max(0, Math.ceil((stop - start) / step));
  if (length > LIMITS.templatePieces)
    throw new ValueError(
      `this has more than ${formatCount(LIMITS.templatePieces)} numbers, which is the limit.`,
    );
  return Array.from({ length }, (_, index) => Scalar.of(start + index * step));
}

/** Users' files depend on this formula: a change to it would move every job that was spread with it. */
function spread(count: Value, ...keys: Value[]): number {
  if (asWhole(count) < 1) refuseText('a count of 1 or more', count);
  return Number(BigInt(`0x${hexDigest('sha256', keys.map(textOf).join('\0'))}`) % BigInt(asWhole(count)));
}

export const NUMBER_HELPERS = {
  add: folding((a, b) => a + b),
  mul: folding((a, b) => a * b),
  min: folding(Math.min),
  max: folding(Math.max),
  sub: helper('a b', (a, b) => exact(asNumber(a) - asNumber(b))),
  div: helper('a b', (a, b) => exact(asNumber(a) / asDivisor(b))),
  mod: helper('a b', (a, b) => modulo(asNumber(a), asDivisor(b))),
  floor: helper('number', (value) => Math.floor(asNumber(value))),
  ceil: helper('number', (value) => Math.ceil(asNumber(value))),
  round: helper('number [digits]', round),
  range: helper('[start] stop [step]', range),
  spread: helper('count key ...', spread),
};
