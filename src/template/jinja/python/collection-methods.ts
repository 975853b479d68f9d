import {
  defineFunction,
  equals,
  iterate,
  PyDict,
  PyError,
  PyFunction,
  PyTuple,
  repr,
  resolveDeferred,
  type Keywords,
  type PyValue,
} from '../../../python/index.js';
import { asDict, asFlag, asInt, byName, checkListLength } from './arguments.js';
import { sortByKeys } from './comparisons.js';
import { View } from './views.js';

/** The cast is safe, because access.ts binds list methods only to lists. */
const listOf = (self: PyValue): PyValue[] => self as PyValue[];

/** Defines a method that modifies `self` and returns None. */
function changing<const Names extends readonly string[]>(
  name: string,
  parameters: Names,
  change: (...given: Parameters<Parameters<typeof defineFunction<Names>>[2]>) => unknown,
): PyFunction {
  return defineFunction(name, parameters, (args, context) => {
    change(args, context);
    return null;
  });
}

function indexIn(items: readonly PyValue[], wanted: PyValue): number {
  const index = items.findIndex((item) => equals(item, wanted));
  if (index < 0) throw new PyError('That value is not in the list.');
  return index;
}

export const TUPLE_METHODS = byName([
  defineFunction(
    'count',
    ['self', 'value'],
    ([self, wanted]) => iterate(self).filter((item) => equals(item, wanted)).length,
  ),
  defineFunction('index', ['self', 'value', 'start?', 'stop?'], ([self, wanted, start = 0, stop]) => {
    const items = iterate(self);
    const skipped = items.length - items.slice(asInt(start)).length;
    return skipped + indexIn(items.slice(skipped, stop === undefined ? undefined : asInt(stop)), wanted);
  }),
]);

export const LIST_METHODS = byName([
  ...TUPLE_METHODS.values(),
  changing('append', ['self', 'object'], ([self, item]) => checkListLength(listOf(self).push(item))),
  changing('extend', ['self', 'iterable'], ([self, items]) => {
    for (const item of [...iterate(items)]) checkListLength(listOf(self).push(item));
  }),
  changing('insert', ['self', 'index', 'object'], ([self, index, item]) => {
    checkListLength(listOf(self).length + 1);
    listOf(self).splice(asInt(index), 0, item);
  }),
  changing('remove', ['self', 'value'], ([self, item]) =>
    listOf(self).splice(indexIn(listOf(self), item), 1),
  ),
  changing('reverse', ['self'], ([self]) => listOf(self).reverse()),
  changing('clear', ['self'], ([self]) => listOf(self).splice(0)),
  changing('sort', ['self', 'reverse?'], ([self, reverse]) => {
    const list = listOf(self);
    sortByKeys(list, list, asFlag(reverse)).forEach((item, index) => (list[index] = item));
  }),
  defineFunction('copy', ['self'], ([self]) => [...listOf(self)]),
  defineFunction('pop', ['self', 'index?'], ([self, index = -1]) => {
    const [list, at] = [listOf(self), asInt(index)];
    if (list.at(at) === undefined) throw new PyError(`Cannot pop item ${at} of a list of ${list.length}.`);
    return list.splice(at, 1)[0] ?? null;
  }),
]);

/** What `dict(...)` and `.update(...)` do with their arguments. */
export function updateDict(dict: PyDict, args: readonly PyValue[], keywords: Keywords): PyDict {
  const [source = []] = args;
  if (args.length > 1) throw new PyError(`Expected one dict, but got ${args.length} arguments.`);
  const pairs = source instanceof PyDict ? source : iterate(source).map(iterate);
  for (const pair of pairs) {
    if (pair.length !== 2) throw new PyError('Expected a dict, or a list of pairs.');
    dict.set(pair[0] ?? null, pair[1] ?? null);
  }
  for (const [key, value] of keywords) dict.set(key, value);
  return dict;
}

export const pairsOf = (dict: PyDict): PyTuple[] => dict.entries().map((entry) => new PyTuple(entry));

export const DICT_METHODS = byName([
  defineFunction('get', ['self', 'key', 'default?'], ([self, key, fallback = null]) => {
    const value = asDict(self).get(key);
    return value === undefined ? fallback : value;
  }),
  defineFunction('keys', ['self'], ([self]) => new View('dict_keys', asDict(self).keys())),
  defineFunction('values', ['self'], ([self]) => new View('dict_values', asDict(self).values())),
  defineFunction('items', ['self'], ([self]) => new View('dict_items', pairsOf(asDict(self)))),
  defineFunction('copy', ['self'], ([self]) => new PyDict(asDict(self), asDict(self).ordered)),
  defineFunction(
    'fromkeys',
    ['self', 'iterable', 'value?'],
    ([, keys, value = null]) => new PyDict(iterate(keys).map((key) => [key, value])),
  ),
  changing('clear', ['self'], ([self]) => asDict(self).clear()),
  new PyFunction('update', ([self = null, ...args], keywords) => {
    updateDict(asDict(self), args, keywords);
    return null;
  }),
  defineFunction('setdefault', ['self', 'key', 'default?'], ([self, key, fallback = null]) => {
    const dict = asDict(self);
    if (!dict.has(key)) dict.set(key, fallback);
    return dict.get(key) ?? null;
  }),
  defineFunction('pop', ['self', 'key', 'default?'], ([self, key, fallback]) => {
    const dict = asDict(self);
    const value = dict.has(key) ? dict.get(key) : fallback;
    if (value === undefined) throw new PyError(`This dict has no key ${repr(key)} to pop.`);
    dict.delete(key);
    return resolveDeferred(value);
  }),
  defineFunction('popitem', ['self'], ([self]) => {
    const last = asDict(self).entries().at(-1);
    if (!last) throw new PyError('Cannot pop from an empty dict.');
    asDict(self).delete(last[0]);
    return new PyTuple(last);
  }),
]);
