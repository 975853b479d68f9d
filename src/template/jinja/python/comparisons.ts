import { compare, equals, iterate, PyDict, PyObject, type PyValue } from '../../../python/index.js';
import type { Comparison } from '../syntax/tree.js';
import { asText } from './arguments.js';

export function isIn(item: PyValue, container: PyValue): boolean {
  if (container instanceof PyDict) return container.has(item);
  if (typeof container === 'string') return container.includes(asText(item, 'What is looked for in text'));
  if (container instanceof PyObject && container.contains) return container.contains(item);
  return iterate(container).some((candidate) => candidate === item || equals(candidate, item));
}

export const COMPARISONS: Readonly<Record<Comparison, (left: PyValue, right: PyValue) => boolean>> = {
  '==': (left, right) => equals(left, right),
  '!=': (left, right) => !equals(left, right),
  '<': (left, right) => compare(left, right) < 0,
  '<=': (left, right) => compare(left, right) <= 0,
  '>': (left, right) => compare(left, right) > 0,
  '>=': (left, right) => compare(left, right) >= 0,
  in: isIn,
  'not in': (left, right) => !isIn(left, right),
};

/** A stable sort, in either direction. */
export function sortByKeys<T>(items: readonly T[], keys: readonly PyValue[], reverse = false): T[] {
  const direction = reverse ? -1 : 1;
  return items
    .map((item, index) => ({ item, key: keys[index] ?? null }))
    .sort((a, b) => direction * compare(a.key, b.key))
    .map(({ item }) => item);
}
