import {
  after,
  checkNesting,
  defineFunction,
  equals,
  isTruthy,
  iterate,
  PyDict,
  PyFloat,
  PyFunction,
  PyObject,
  PyTuple,
  resolveDeferred,
  Undefined,
  type PyValue,
} from '../../../../python/index.js';
import { onlyAttributeOf } from '../../python/access.js';
import {
  asDict,
  asFlag,
  asInt,
  asNumber,
  asText,
  checkListLength,
  wrongType,
} from '../../python/arguments.js';
import { add, ARITHMETIC } from '../../python/arithmetic.js';
import { isIn, sortByKeys } from '../../python/comparisons.js';
import { split } from '../../python/text.js';
import { readInt } from '../numbers.js';
import { isIterable } from '../tests.js';

const YAML_WORDS = new Map<string, PyValue>(
  Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false, null: null }),
);

function stepInto(value: PyValue, key: PyValue): PyValue | undefined {
  if (value instanceof Undefined) value.fail();
  const position = typeof key === 'string' ? readInt(key) : key;
  if (value instanceof PyDict) {
    if (value.has(key) || typeof key !== 'string') return value.get(key);
    const meant = position ?? YAML_WORDS.get(key.toLowerCase());
    return meant === undefined ? undefined : value.get(meant);
  }
  if (!Array.isArray(value)) return undefined;
  const holder = value.find((item) => item instanceof PyDict && item.has(position ?? key));
  if (holder instanceof PyDict) return holder.get(position ?? key);
  return typeof position === 'number' ? value.at(position) : undefined;
}

const keysOf = (path: PyValue, delimiter: PyValue = ':'): readonly PyValue[] =>
  Array.isArray(path) ? path : split(asText(path, 'The key'), asText(delimiter, 'The delimiter'), -1);

/** Defines a filter that changes the value at a path such as `a:b:c`, and returns the whole dict. */
const nestedKeyFilter = (
  name: string,
  change: (old: PyValue | undefined, value: PyValue) => PyValue,
): PyFunction =>
  defineFunction(
    name,
    ['in_dict', 'keys', 'value', 'delimiter?', 'ordered_dict?'],
    ([whole, path, value, delimiter, ordered]) => {
      const keys = keysOf(path, delimiter);
      let dict = asDict(whole);
      for (const key of keys.slice(0, -1)) {
        if (!(dict.get(key) instanceof PyDict)) dict.set(key, new PyDict([], asFlag(ordered)));
        dict = asDict(dict.get(key) ?? null);
      }
      const last = keys.at(-1) ?? null;
      dict.set(last, change(dict.get(last) ?? undefined, value));
      return whole;
    },
  );

function extended(list: PyValue, items: readonly PyValue[]): PyValue {
  if (!Array.isArray(list)) wrongType('What is added to', 'a list', list);
  for (const item of [...items]) checkListLength(list.push(item));
  return list;
}

function flatten(value: PyValue, levels: number, keepNulls: boolean, flat: PyValue[], depth = 0): PyValue[] {
  checkNesting(depth);
  for (const item of iterate(value)) {
    if (!keepNulls && (item === null || item === 'None' || item === 'null')) continue;
    if ((Array.isArray(item) || item instanceof PyTuple) && depth < levels)
      flatten(item, levels, keepNulls, flat, depth + 1);
    else checkListLength(flat.push(item));
  }
  return flat;
}

function toBool(value: PyValue): boolean {
  if (typeof value === 'string') return ['yes', '1', 'true'].includes(value.toLowerCase());
  if (typeof value === 'number' || typeof value === 'bigint') return value > 0;
  return (typeof value === 'boolean' || Array.isArray(value) || value instanceof PyDict) && isTruthy(value);
}

function compareDicts(before: PyDict, now: PyDict): PyDict {
  const changes = new PyDict();
  for (const key of [...before.keys(), ...now.keys()]) {
    const [old = '', current = ''] = [before.get(key), now.get(key)];
    if (before.has(key) && now.has(key) && equals(old, current)) continue;
    changes.set(key, new PyDict().set('old', old).set('new', current));
  }
  return changes;
}

export const DATA_FILTERS = [
  defineFunction(
    'traverse',
    ['data', 'key', 'default?', 'delimiter?'],
    ([data, path, fallback = null, delimiter]) => {
      const found = keysOf(path, delimiter).reduce<PyValue | undefined>(
        (value, key) => (value === undefined ? value : stepInto(value, key)),
        data,
      );
      return found === undefined ? fallback : resolveDeferred(found);
    },
  ),
  nestedKeyFilter('set_dict_key_value', (_, value) => value),
  nestedKeyFilter('append_dict_key_value', (old = [], value) => extended(old, [value])),
  nestedKeyFilter('extend_dict_key_value', (old = [], value) => extended(old, iterate(value))),
  nestedKeyFilter('update_dict_key_value', (old = new PyDict(), value) => {
    for (const [key, item] of asDict(value)) asDict(old, 'What is updated').set(key, item);
    return old;
  }),
  defineFunction('skip', ['data'], () => ''),
  defineFunction('to_bool', ['val'], ([value]) => toBool(value)),
  defineFunction('is_list', ['value'], ([value]) => Array.isArray(value)),
  defineFunction('is_iter', ['thing'], ([value]) => typeof value !== 'string' && isIterable(value)),
  defineFunction('sequence', ['data'], ([value]) =>
    Array.isArray(value) || value instanceof PyTuple || value instanceof PyDict ? value : [value],
  ),
  defineFunction('flatten', ['data', 'levels?', 'preserve_nulls?'], ([value, levels, keepNulls]) =>
    flatten(value, asInt(levels ?? Number.MAX_SAFE_INTEGER), asFlag(keepNulls), []),
  ),
  defineFunction('avg', ['lst'], ([value]) => {
    if (!isIterable(value)) return new PyFloat(asNumber(value));
    const items = iterate(value);
    return ARITHMETIC['/'](items.reduce(add, 0), items.length);
  }),
  defineFunction('sorted_ignorecase', ['to_sort'], ([value]) => {
    const items = iterate(value);
    return sortByKeys(
      items,
      items.map((item) => asText(item, 'Each item').toLowerCase()),
    );
  }),
  defineFunction('substring_in_list', ['text', 'list'], ([text, items]) =>
    iterate(items).some((item) => isIn(text, item)),
  ),
  defineFunction('exactly_one_true', ['iterable'], ([value]) => iterate(value).filter(isTruthy).length === 1),
  defineFunction(
    'exactly_n_true',
    ['iterable', 'amount?'],
    ([value, amount = 1]) => iterate(value).filter(isTruthy).length === asInt(amount),
  ),
  defineFunction('compare_dicts', ['old', 'new'], ([before, now]) =>
    compareDicts(asDict(before ?? new PyDict()), asDict(now ?? new PyDict())),
  ),
  defineFunction('compare_lists', ['old', 'new'], ([before, now]) => {
    const only = (items: PyValue, others: PyValue): PyValue[] =>
      iterate(items).filter((item) => !isIn(item, others));
    return new PyDict(
      Object.entries({ new: only(now, before), old: only(before, now) }).filter(
        ([, items]) => items.length > 0,
      ),
    );
  }),
  new PyFunction('method_call', ([subject = null, name = null, ...args], keywords, context) =>
    after(onlyAttributeOf(subject, asText(name)), (method) =>
      method instanceof PyObject && method.call ? method.call(args, keywords, context) : null,
    ),
  ),
];
