// How Handlebars templates treat values: truth, equality, order, lookup and conversion to text.
import { Secret } from '../../input/secret.js';
import { isList, isMap, Scalar, type Value } from '../../input/value.js';
import { Unknown, UNKNOWN } from '../unknown.js';

/** A value has the wrong type or content for its use. The evaluator adds the file and line. */
export class ValueError extends Error {
  override readonly name = 'ValueError';
}

export function kindOf(value: Value): string {
  if (!(value instanceof Scalar)) return isList(value) ? 'a list' : 'a map';
  if (value.value === null) return 'empty';
  return typeof value.value === 'string' ? 'text' : `a ${typeof value.value}`;
}

export function textOf(value: Value): string {
  if (value instanceof Scalar) return value.text;
  const ways = isList(value) ? 'join, json or #each' : 'json, yaml or #each';
  throw new ValueError(`this value is ${kindOf(value)} and cannot be part of a text. Use ${ways}.`);
}

export function isTrue(value: Value | undefined): boolean {
  if (value === undefined) return false;
  if (value instanceof Scalar) return Boolean(value.value);
  return (isList(value) ? value.length : value.size) > 0;
}

/** Looks up a key of a map or an index of a list. It never reads a JavaScript property such as `constructor`. */
export function childOf(value: Value, key: string): Value | undefined {
  if (value instanceof Unknown) return !value.keys || value.keys.includes(key) ? UNKNOWN : undefined;
  if (isMap(value)) return value.get(key);
  if (!isList(value)) return undefined;
  if (key === 'length') return Scalar.of(value.length);
  return /^\d+$/.test(key) ? value[Number(key)] : undefined;
}

export function keysOf(value: Value): readonly string[] {
  if (value instanceof Unknown) return value.keys ?? [];
  return isMap(value) ? [...value.keys()] : [];
}

export function areEqual(a: Value, b: Value): boolean {
  if (a instanceof Scalar && b instanceof Scalar) {
    // Scalars of different types are compared as text, so the fact `osrelease` ("12") equals the number 12.
    return typeof a.value === typeof b.value
      ? a.value === b.value
      : a.value !== null && b.value !== null && a.text === b.text;
  }
  const matches = (item: Value, other: Value | undefined): boolean =>
    other !== undefined && areEqual(item, other);
  if (isList(a) && isList(b))
    return a.length === b.length && a.every((item, index) => matches(item, b[index]));
  return (
    isMap(a) && isMap(b) && a.size === b.size && [...a].every(([key, item]) => matches(item, b.get(key)))
  );
}

/**
 * Whether a cached result for `a` is also right for `b`. Secrets, lists and maps are compared by identity, so no
 * secret is fetched.
 */
export function areInterchangeable(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  return isOrdinary(a) && isOrdinary(b) && a.text === b.text && Object.is(a.value, b.value);
}

const isOrdinary = (value: Value | undefined): value is Scalar => value?.constructor === Scalar;

export function numberOf(value: Value): number | undefined {
  if (!(value instanceof Scalar)) return undefined;
  const typed = typeof value.value === 'string' ? Scalar.plain(value.value).value : value.value;
  return typeof typed === 'number' ? typed : undefined;
}

/** Returns a negative number, zero or a positive number. Quoted numbers are compared as numbers too. */
export function compare(a: Value, b: Value): number {
  const [left, right] = [numberOf(a), numberOf(b)];
  if (left !== undefined && right !== undefined) return left - right;
  if (kindOf(a) !== 'text' || kindOf(b) !== 'text') {
    throw new ValueError(
      `only two numbers or two texts have an order, and these are ${kindOf(a)} and ${kindOf(b)}.`,
    );
  }
  return Number(textOf(a) > textOf(b)) - Number(textOf(a) < textOf(b));
}

const sizes = new WeakMap<object, number>();

/** Estimates how many characters a value takes when it is written out. */
export function estimatedSize(value: Value): number {
  // Reading a secret's length would fetch it.
  if (value instanceof Secret) return 1;
  if (value instanceof Scalar) return value.text.length + 1;
  let size = sizes.get(value);
  if (size === undefined) {
    size = 1;
    for (const [key, item] of value.entries()) size += String(key).length + estimatedSize(item);
    sizes.set(value, size);
  }
  return size;
}
