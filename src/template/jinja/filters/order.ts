import {
  after,
  compare,
  defineFunction,
  equals,
  iterate,
  mapSequentially,
  PyDict,
  PyError,
  PyTuple,
  type PyFunction,
  type PyValue,
} from '../../../python/index.js';
import { asDict, asFlag } from '../python/arguments.js';
import { pairsOf } from '../python/collection-methods.js';
import { sortByKeys } from '../python/comparisons.js';
import { orNoItem } from './lists.js';
import { pluck } from './paths.js';

const folded = (keys: readonly PyValue[], keepCase: boolean): readonly PyValue[] =>
  keepCase ? keys : keys.map((key) => (typeof key === 'string' ? key.toLowerCase() : key));

/** Keeps the first item for each key. A key may be a list or a dict. */
export function distinct(items: readonly PyValue[], keys = items): PyValue[] {
  const simple = new PyDict();
  const compound: PyValue[] = [];
  return items.filter((_, index) => {
    const key = keys[index] ?? null;
    if (Array.isArray(key) || key instanceof PyDict || key instanceof PyTuple) {
      return !compound.some((seen) => equals(seen, key)) && compound.push(key);
    }
    return !simple.has(key) && simple.set(key, null);
  });
}

/**
 * Defines `unique`, `min` or `max`. Jinja's take arguments and ignore case, and Salt replaces them with
 * case-sensitive ones without arguments. To serve both, case is ignored by default only with `attribute`.
 */
const keyed = (
  name: string,
  pick: (items: readonly PyValue[], keys: readonly PyValue[]) => PyValue,
): PyFunction =>
  defineFunction(name, ['value', 'case_sensitive?', 'attribute?'], ([value, keepCase, attribute]) => {
    const items = iterate(value);
    return after(pluck(items, attribute), (keys) =>
      pick(items, folded(keys, asFlag(keepCase, attribute === undefined))),
    );
  });

const extreme = (name: string, direction: number): PyFunction =>
  keyed(name, (items, keys) => {
    const best = keys.reduce<number>(
      (found, key, index) => (index > 0 && direction * compare(key, keys[found] ?? null) > 0 ? index : found),
      0,
    );
    return orNoItem(items[best], direction > 0 ? 'largest' : 'smallest');
  });

function groupBy(items: readonly PyValue[], labels: readonly PyValue[], keepCase: boolean): PyTuple[] {
  const keys = folded(labels, keepCase);
  const groups: { key: PyValue; label: PyValue; members: PyValue[] }[] = [];
  for (const index of sortByKeys([...items.keys()], keys)) {
    const [item = null, key = null, label = null] = [items[index], keys[index], labels[index]];
    const last = groups.at(-1);
    if (last && equals(last.key, key)) last.members.push(item);
    else groups.push({ key, label, members: [item] });
  }
  return groups.map(({ label, members }) => new PyTuple([label, members], ['grouper', 'list']));
}

export const ORDER_FILTERS = [
  keyed('unique', distinct),
  extreme('min', -1),
  extreme('max', 1),
  defineFunction(
    'sort',
    ['value', 'reverse?', 'case_sensitive?', 'attribute?'],
    ([value, reverse, keepCase, attribute = null]) => {
      const items = iterate(value);
      const attributes: PyValue[] = typeof attribute === 'string' ? attribute.split(',') : [attribute];
      return after(
        mapSequentially(attributes, (one) => pluck(items, one)),
        (columns) => {
          const keys = items.map((_, index) => [
            ...folded(
              columns.map((column) => column[index] ?? null),
              asFlag(keepCase),
            ),
          ]);
          return sortByKeys(items, keys, asFlag(reverse));
        },
      );
    },
  ),
  defineFunction(
    'dictsort',
    ['value', 'case_sensitive?', 'by?', 'reverse?'],
    ([value, keepCase, by = 'key', reverse]) => {
      const dict = asDict(value, 'What dictsort sorts');
      if (by !== 'key' && by !== 'value') throw new PyError('dictsort sorts by "key" or by "value".');
      return sortByKeys(
        pairsOf(dict),
        folded(by === 'key' ? dict.keys() : dict.values(), asFlag(keepCase)),
        asFlag(reverse),
      );
    },
  ),
  defineFunction(
    'groupby',
    ['value', 'attribute', 'default?', 'case_sensitive?'],
    ([value, attribute, fallback, keepCase]) => {
      const items = iterate(value);
      return after(pluck(items, attribute, fallback), (labels) => groupBy(items, labels, asFlag(keepCase)));
    },
  ),
];
