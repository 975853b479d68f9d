// Floats as decimal text. JavaScript's own methods round ties up, where Python rounds them to even.
import { PyError } from '../../../python/index.js';

/** The limit on a precision. No float has a non-zero digit beyond this many decimal places. */
const MOST_PLACES = 1100;

export function divideToEven(numerator: bigint, denominator: bigint): bigint {
  const [quotient, twiceRest] = [numerator / denominator, (numerator % denominator) * 2n];
  return twiceRest > denominator || (twiceRest === denominator && quotient % 2n === 1n)
    ? quotient + 1n
    : quotient;
}

/**
 * Returns `size` × 10^`places`, computed exactly and rounded half to even. In all functions of this file, `size`
 * is finite and not negative.
 */
export function scaled(size: number, places: number): bigint {
  if (Math.abs(places) > MOST_PLACES) throw new PyError(`A precision can be at most ${MOST_PLACES}.`);
  let [whole, denominator] = [size, 1n];
  for (; !Number.isInteger(whole); denominator *= 2n) whole *= 2;
  const power = 10n ** BigInt(Math.abs(places));
  return places < 0
    ? divideToEven(BigInt(whole), denominator * power)
    : divideToEven(BigInt(whole) * power, denominator);
}

export function fixed(size: number, places: number): string {
  const digits = String(scaled(size, places)).padStart(places + 1, '0');
  return places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

function exponentOf(size: number, places: number): number {
  if (size === 0) return 0;
  const exponent = Number(size.toExponential(100).split('e')[1]);
  return String(scaled(size, places - exponent)).length > places + 1 ? exponent + 1 : exponent;
}

export function scientific(size: number, places: number): string {
  const exponent = exponentOf(size, places);
  const digits = String(scaled(size, places - exponent)).padEnd(places + 1, '0');
  const mantissa = places === 0 ? digits : `${digits.charAt(0)}.${digits.slice(1)}`;
  return `${mantissa}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

/**
 * Formats as `%g`. `likeRepr` is for a format without a type, such as `{:.3}`: a whole number keeps its `.0`, and
 * the exponent form starts one digit earlier.
 */
export function general(size: number, precision: number, keepZeros: boolean, likeRepr = false): string {
  const places = Math.max(precision, 1) - 1;
  const exponent = exponentOf(size, places);
  const isPlain = exponent >= -4 && exponent <= places - Number(likeRepr);
  const text = isPlain ? fixed(size, places - exponent) : scientific(size, places);
  const short = keepZeros
    ? text
    : text.replace(/\.(\d*?)0*(?=e|$)/, (_, digits: string) => digits && `.${digits}`);
  return likeRepr && isPlain && !short.includes('.') ? `${short}.0` : short;
}
