import { formatCount, LIMITS } from '../../../input/limits.js';
import {
  isTruthy,
  numberOf,
  PyDict,
  PyError,
  PyFloat,
  resolveDeferred,
  typeName,
  Undefined,
  type PyFunction,
  type PyValue,
} from '../../../python/index.js';

export function wrongType(what: string, expected: string, value: PyValue): never {
  if (value instanceof Undefined) value.fail();
  throw new PyError(`${what} must be ${expected}, not ${typeName(value)}.`);
}

export function asText(value: PyValue, what = 'The argument'): string {
  const text = resolveDeferred(value);
  return typeof text === 'string' ? text : wrongType(what, 'text', value);
}

export const asOptionalText = (value: PyValue = null, what?: string): string | undefined =>
  value === null ? undefined : asText(value, what);

export function asInt(value: PyValue, what = 'The argument'): number {
  const number = value instanceof PyFloat ? undefined : numberOf(value);
  return number === undefined ? wrongType(what, 'a whole number', value) : Number(number);
}

export const asNumber = (value: PyValue, what = 'The argument'): number =>
  Number(numberOf(value) ?? wrongType(what, 'a number', value));

export const asDict = (value: PyValue, what = 'The argument'): PyDict =>
  value instanceof PyDict ? value : wrongType(what, 'a dict', value);

export const asFlag = (value: PyValue | undefined, fallback = false): boolean =>
  value === undefined ? fallback : isTruthy(value);

/** Throws if a list of this length would exceed the limit. Call it before building the list. */
export function checkListLength(length: number): void {
  if (length <= LIMITS.templatePieces) return;
  throw new PyError(`This makes a list of more than ${formatCount(LIMITS.templatePieces)} items, the limit.`);
}

export const byName = (functions: readonly PyFunction[]): Map<string, PyFunction> =>
  new Map(functions.map((item) => [item.name, item]));
