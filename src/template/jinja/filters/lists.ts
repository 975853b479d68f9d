import { randomInt } from 'node:crypto';
import {
  after,
  defineFunction,
  isTruthy,
  iterate,
  joinChecked,
  PyError,
  str,
  Undefined,
  type PyValue,
} from '../../../python/index.js';
import { onlyAttributeOf } from '../python/access.js';
import { asDict, asFlag, asInt, asText, checkListLength } from '../python/arguments.js';
import { add } from '../python/arithmetic.js';
import { pairsOf } from '../python/collection-methods.js';
import { lengthOf } from '../python/sequences.js';
import { reverseText } from '../python/text.js';
import { Generator } from '../python/views.js';
import { pluck } from './paths.js';

export const orNoItem = (item: PyValue | undefined, which: string): PyValue =>
  item === undefined ? new Undefined(`There is no ${which} item: the list is empty.`) : item;

function countOf(value: PyValue): number {
  const count = asInt(value, 'The count');
  if (count < 1) throw new PyError('The count must be at least 1.');
  checkListLength(count);
  return count;
}

export const LIST_FILTERS = [
  ...['default', 'd'].map((name) =>
    defineFunction(name, ['value', 'default_value?', 'boolean?'], ([value, fallback = '', ifFalse]) =>
      value instanceof Undefined || (asFlag(ifFalse) && !isTruthy(value)) ? fallback : value,
    ),
  ),
  ...['length', 'count'].map((name) => defineFunction(name, ['value'], ([value]) => lengthOf(value))),
  defineFunction('attr', ['obj', 'name'], ([value, name]) => onlyAttributeOf(value, asText(name))),
  defineFunction('list', ['value'], ([value]) => [...iterate(value)]),
  defineFunction(
    'items',
    ['value'],
    ([value]) => new Generator(value instanceof Undefined ? [] : pairsOf(asDict(value))),
  ),
  defineFunction('first', ['seq'], ([value]) =>
    orNoItem(value instanceof Generator ? value.next() : iterate(value)[0], 'first'),
  ),
  defineFunction('last', ['seq'], ([value]) => orNoItem(iterate(value).at(-1), 'last')),
  defineFunction('random', ['seq'], ([value]) => {
    const items = iterate(value);
    return orNoItem(items[randomInt(Math.max(1, items.length))], 'random');
  }),
  defineFunction('reverse', ['value'], ([value]) => {
    if (typeof value === 'string') return reverseText(value);
    const items = iterate(value).toReversed();
    return value instanceof Generator ? items : new Generator(items);
  }),
  defineFunction('join', ['value', 'd?', 'attribute?'], ([value, separator = '', attribute]) =>
    after(pluck(iterate(value), attribute), (items) => joinChecked(items, str(separator), str)),
  ),
  defineFunction('sum', ['iterable', 'attribute?', 'start?'], ([value, attribute, start = 0]) =>
    after(pluck(iterate(value), attribute), (items) => items.reduce(add, start)),
  ),
  defineFunction('batch', ['value', 'linecount', 'fill_with?'], ([value, count, filling = null]) => {
    const [items, size] = [iterate(value), countOf(count)];
    const rows = Array.from({ length: Math.ceil(items.length / size) }, (_, row) =>
      items.slice(row * size, (row + 1) * size),
    );
    const last = rows.at(-1);
    while (last && filling !== null && last.length < size) last.push(filling);
    return new Generator(rows);
  }),
  defineFunction('slice', ['value', 'slices', 'fill_with?'], ([value, count, filling = null]) => {
    const [items, length] = [iterate(value), countOf(count)];
    const [size, longer] = [Math.floor(items.length / length), items.length % length];
    const startOf = (column: number): number => column * size + Math.min(column, longer);
    return new Generator(
      Array.from({ length }, (_, column) => [
        ...items.slice(startOf(column), startOf(column + 1)),
        ...(filling !== null && column >= longer ? [filling] : []),
      ]),
    );
  }),
];
