import { didYouMean } from '../../../input/did-you-mean.js';
import { isList, isMap, mergeMaps, Scalar, type Value, type ValueList } from '../../../input/value.js';
import { jsonText } from '../../../input/yaml/serialize.js';
import { Unknown, UNKNOWN } from '../../unknown.js';
import { areEqual, isTrue, keysOf, numberOf, textOf, ValueError } from '../values.js';
import { helper, refuse, type ChildReader, type Helper } from './define.js';

const itemsOf = (collection: Value): ValueList =>
  collection instanceof Scalar ? refuse('a list or a map', collection) : [...collection.values()];

const asList = (value: Value): ValueList => (isList(value) ? value : refuse('a list', value));

/** Reads a key such as `vars.port` from an item. A missing key gives a function that refuses it. */
function fieldOf(item: Value, key: string, childOf: ChildReader): Value | (() => never) {
  let value = item;
  for (const part of isMap(item) && item.has(key) ? [key] : key.split('.')) {
    const child = childOf(value, part);
    if (child === undefined) {
      return () => {
        const name = isMap(item) ? item.get('name') : undefined;
        const which = name instanceof Scalar ? `the item "${name.text}"` : 'an item';
        const hint = didYouMean(part, keysOf(value)) || ' To leave such items out, use "where".';
        throw new ValueError(`${which} has no "${key}".${hint}`);
      };
    }
    value = child;
  }
  return value;
}

type Field = ReturnType<typeof fieldOf>;

const required = (field: Field): Value => (typeof field === 'function' ? field() : field);

/** Defines a helper that reads one key of each item. It reads them all first, so hosts' facts are gathered together. */
const byKey = (
  usage: string,
  use: (collection: Value, fields: Field[], wanted?: Value) => Value,
): Helper => ({
  ...helper(usage),
  onlySelects: true,
  call([collection = [], key = [], wanted], childOf) {
    const fields = itemsOf(collection).map((item) => fieldOf(item, textOf(key), childOf));
    return fields.some((field) => field instanceof Unknown) ? UNKNOWN : use(collection, fields, wanted);
  },
});

/** Keeps the items at the given positions, in that order. A map stays a map. */
function picked(collection: Value, positions: readonly number[]): Value {
  const from = <Item>(items: readonly Item[]): Item[] => positions.map((position) => items[position] as Item);
  return isMap(collection) ? new Map(from([...collection])) : from(asList(collection));
}

/** Sorts by number if every key is one, and otherwise by text. Equal items keep their order. */
function sorted(collection: Value, keys: ValueList): Value {
  const areNumbers = keys.every((key) => numberOf(key) !== undefined);
  const ranks = keys.map((key) =>
    key instanceof Scalar
      ? ((areNumbers ? numberOf(key) : undefined) ?? key.text)
      : refuse('texts or numbers to sort by', key),
  );
  const order = [...ranks.entries()].sort(([, a], [, b]) => Number(a > b) - Number(a < b));
  return picked(
    collection,
    order.map(([position]) => position),
  );
}

function where(collection: Value, fields: Field[], wanted?: Value): Value {
  const matches = (field: Field): boolean =>
    typeof field !== 'function' && (wanted ? areEqual(field, wanted) : isTrue(field));
  return picked(
    collection,
    fields.flatMap((field, position) => (matches(field) ? [position] : [])),
  );
}

function unique(list: Value): ValueList {
  const seen = new Set<string>();
  return asList(list).filter((item) => {
    const key = item instanceof Scalar ? `=${item.text}` : jsonText(item, 0);
    return !seen.has(key) && seen.add(key);
  });
}

function merge(...values: Value[]): Value {
  const given = values.filter((value) => !(value instanceof Scalar && value.value === null));
  if (given.every(isList)) return given.flat();
  return given
    .map((value) => (isMap(value) ? value : refuse('only maps or only lists', value)))
    .reduce(mergeMaps);
}

export const COLLECTION_HELPERS = {
  list: helper('[item] ...', (...items) => items),
  values: { ...helper('map', itemsOf), onlySelects: true },
  sort: helper('collection', (collection) =>
    sorted(
      collection,
      isMap(collection) ? [...collection.keys()].map((key) => Scalar.of(key)) : itemsOf(collection),
    ),
  ),
  sort_by: byKey('collection key', (collection, fields) => sorted(collection, fields.map(required))),
  reverse: helper('list', (list) => asList(list).toReversed()),
  unique: helper('list', unique),
  pluck: byKey('collection key', (_, fields) => fields.map(required)),
  where: byKey('collection key [value]', where),
  merge: helper('a b ...', merge),
};
