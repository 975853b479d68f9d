import { formatCount, LIMITS } from '../input/limits.js';
import { checkNesting } from './limits.js';
import {
  numberOf,
  PyDeferred,
  resolveDeferred,
  PyDict,
  PyError,
  PyObject,
  PyTuple,
  typeName,
  Undefined,
  type PyValue,
} from './values.js';

/** Python's `==`. */
export function equals(left: PyValue, right: PyValue, depth = 0): boolean {
  if (left instanceof Undefined) return left.or(right instanceof Undefined);
  if (right instanceof Undefined) return right.or(false);
  if (left === right) return true;
  if (left instanceof PyDeferred || right instanceof PyDeferred)
    return equals(resolveDeferred(left), resolveDeferred(right), depth);
  if (left instanceof PyObject) return left.equals?.(right) ?? false;
  if (right instanceof PyObject) return right.equals?.(left) ?? false;
  if (typeof left === 'string' || left === null) return false;
  const [a, b] = [numberOf(left), numberOf(right)];
  if (a !== undefined) return b !== undefined && a <= b && a >= b;
  checkNesting(depth);
  countVisit(depth);
  if (left instanceof PyDict) {
    if (!(right instanceof PyDict) || left.size !== right.size) return false;
    return left
      .entries()
      .every(([key, item]) => right.has(key) && equals(item, right.get(key) ?? null, depth + 1));
  }
  const [first, second] = sequencesOfOneKind(left, right) ?? [];
  if (!first || first.length !== second?.length) return false;
  return first.every((item, index) => equals(item, second[index] ?? null, depth + 1));
}

let visits = 0;

/**
 * Limits the work of one comparison. Lists that each contain the next one twice are cheap to build, but take
 * exponential time to compare.
 */
function countVisit(depth: number): void {
  visits = depth === 0 ? 0 : visits + 1;
  if (visits <= LIMITS.templateWork) return;
  throw new PyError(`This comparison takes more than ${formatCount(LIMITS.templateWork)} steps, the limit.`);
}

/**
 * Returns a negative number, zero or a positive number, or NaN if a float is NaN. Throws if Python has no order
 * for the values.
 */
export function compare(left: PyValue, right: PyValue): number {
  if (typeof left === 'string' && typeof right === 'string') return compareText(left, right);
  const [a, b] = [numberOf(left), numberOf(right)];
  if (a !== undefined && b !== undefined) return a < b ? -1 : a > b ? 1 : a <= b ? 0 : NaN;
  if (left instanceof PyDeferred || right instanceof PyDeferred)
    return compare(resolveDeferred(left), resolveDeferred(right));
  if (left instanceof Undefined) left.fail();
  if (right instanceof Undefined) right.fail();
  const sequences = sequencesOfOneKind(left, right);
  if (!sequences) throw new PyError(`Cannot order ${typeName(left)} and ${typeName(right)}.`);
  const [first, second] = sequences;
  for (let index = 0; index < Math.min(first.length, second.length); index++) {
    const [x = null, y = null] = [first[index], second[index]];
    if (!equals(x, y)) return compare(x, y);
  }
  return first.length - second.length;
}

/** Compares by code point, as Python does. JavaScript's `<` puts surrogates before U+E000. */
function compareText(left: string, right: string): number {
  if (left === right) return 0;
  let index = 0;
  while (left.charCodeAt(index) === right.charCodeAt(index)) index++;
  return (left.codePointAt(index) ?? -1) - (right.codePointAt(index) ?? -1);
}

function sequencesOfOneKind(
  left: PyValue,
  right: PyValue,
): [readonly PyValue[], readonly PyValue[]] | undefined {
  if (Array.isArray(left) && Array.isArray(right)) return [left, right];
  return left instanceof PyTuple && right instanceof PyTuple ? [left.items, right.items] : undefined;
}
