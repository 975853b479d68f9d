// Looks up nested keys and merges dicts by Salt's rules.
import {
  checkNesting,
  deepCopy,
  equals,
  PyDict,
  PyError,
  PyTuple,
  repr,
  typeName,
  Undefined,
  type PyValue,
} from '../python/index.js';
import { plainScalar } from './yaml/index.js';

export function asDict(value: PyValue, what: string): PyDict {
  if (value instanceof PyDict) return value;
  if (value instanceof Undefined) value.fail();
  throw new PyError(`${what} must be a dict, but it is of type ${typeName(value)}.`);
}

export const copyOf = (dict: PyDict): PyDict => asDict(deepCopy(dict), 'A copy');

/**
 * Follows a path such as `a:b:0`. In a list, a key is first looked up in the list's dicts, and then used as an
 * index.
 */
export function traverse(value: PyValue | undefined, keys: readonly string[]): PyValue | undefined {
  return keys.reduce((inner, key) => (inner === undefined ? undefined : stepInto(inner, key)), value);
}

function stepInto(value: PyValue, key: string): PyValue | undefined {
  if (value instanceof PyDict) return value.has(key) ? value.get(key) : value.get(plainScalar(key).python);
  const items = value instanceof PyTuple ? value.items : value;
  if (!Array.isArray(items)) return undefined;
  const list: readonly PyValue[] = items;
  const position = /^-?\d+$/.test(key) ? Number(key) : undefined;
  const holder = list.find((item) => item instanceof PyDict && item.has(position ?? key));
  if (holder instanceof PyDict) return holder.get(position ?? key);
  return position === undefined ? undefined : list.at(position);
}

export const withNewItems = (list: readonly PyValue[], more: readonly PyValue[]): PyValue[] => [
  ...list.map((item) => deepCopy(item)),
  ...more.filter((item) => !list.some((known) => equals(known, item))),
];

/** Merges `over` into `target`, in place. Dicts merge key by key, and any other value is replaced. */
export function update(target: PyDict, over: PyDict, mergeLists = false, depth = 0): PyDict {
  checkNesting(depth);
  for (const [key, value] of over.entries()) {
    const under = target.get(key);
    if (under instanceof PyDict && value instanceof PyDict) update(under, value, mergeLists, depth + 1);
    else if (mergeLists && Array.isArray(under) && Array.isArray(value))
      target.set(key, withNewItems(under, value));
    else target.set(key, value);
  }
  return target;
}

/** Merges two dicts into a new one, by one of Salt's merging strategies. */
export function merge(base: PyDict, over: PyDict, strategy: PyValue, mergeLists: boolean): PyDict {
  if (strategy === 'smart' || strategy === 'recurse' || strategy === 'none' || strategy === null)
    return update(copyOf(base), over, mergeLists);
  if (strategy === 'overwrite') return new PyDict([...copyOf(base), ...over]);
  if (strategy !== 'list')
    throw new PyError(
      `The merging strategy ${repr(strategy)} is not supported. Use smart, recurse, overwrite or list.`,
    );
  return new PyDict(
    base.entries().map(([key, value]) => [key, over.has(key) ? [value, over.get(key) ?? null] : value]),
  );
}

export const dictOf = (fields: Readonly<Record<string, PyValue>>): PyDict =>
  new PyDict(Object.entries(fields));
