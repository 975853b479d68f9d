// Salt's set filters, and those that it takes from Python's `itertools`.
import {
  defineFunction,
  isTruthy,
  iterate,
  PyError,
  PyFunction,
  PyTuple,
  type PyValue,
} from '../../../../python/index.js';
import { LIMITS } from '../../../../input/limits.js';
import { asInt, checkListLength } from '../../python/arguments.js';
import { isIn } from '../../python/comparisons.js';
import { Generator } from '../../python/views.js';
import { distinct } from '../order.js';

type Items = readonly PyValue[];

/** Keeps the items that are in `others`, or with `wanted` false, those that are not. */
function filterByMembership(items: Items, others: Items, wanted: boolean): PyValue[] {
  const texts = new Set(others);
  const onlyText = others.every((other) => typeof other === 'string');
  const list = [...others];
  return items.filter(
    (item) => (onlyText && typeof item === 'string' ? texts.has(item) : isIn(item, list)) === wanted,
  );
}

const combining = (name: string, combine: (first: Items, second: Items) => Items): PyFunction =>
  defineFunction(name, ['lst1', 'lst2'], ([first, second]) =>
    distinct(combine(iterate(first), iterate(second))),
  );

/** Lists every sequence of `length` indexes. `choices` returns the indexes that may follow those already picked. */
function arrangements(length: number, choices: (picked: readonly number[]) => readonly number[]): number[][] {
  if (length < 0 || length > LIMITS.nesting)
    throw new PyError(`The length must be from 0 to ${LIMITS.nesting}.`);
  let rows: number[][] = [[]];
  for (let place = 0; place < length; place++) {
    const longer: number[][] = [];
    for (const row of rows) for (const choice of choices(row)) checkListLength(longer.push([...row, choice]));
    rows = longer;
  }
  return rows;
}

const picking = (
  name: string,
  mayFollow: (index: number, picked: readonly number[]) => boolean,
): PyFunction =>
  defineFunction(name, ['iterable', 'r?'], ([value, length]) => {
    const items = iterate(value);
    const rows = arrangements(asInt(length ?? items.length), (picked) =>
      [...items.keys()].filter((index) => mayFollow(index, picked)),
    );
    return new Generator(rows.map((row) => new PyTuple(row.map((index) => items[index] ?? null))));
  });

const zipping = (name: string, lengthOf: (...lengths: number[]) => number): PyFunction =>
  new PyFunction(name, (args, keywords) => {
    const lists = args.map(iterate);
    const filling = onlyKeyword(name, keywords, name === 'zip' ? undefined : 'fillvalue') ?? null;
    const rowAt = (index: number): PyTuple =>
      new PyTuple(lists.map((list) => (index < list.length ? (list[index] ?? null) : filling)));
    return new Generator(
      Array.from({ length: lengthOf(...lists.map((list) => list.length)) }, (_, index) => rowAt(index)),
    );
  });

function onlyKeyword(
  name: string,
  keywords: ReadonlyMap<string, PyValue>,
  allowed?: string,
): PyValue | undefined {
  const stray = [...keywords.keys()].find((key) => key !== allowed);
  if (stray !== undefined) throw new PyError(`${name} has no argument "${stray}".`);
  return keywords.get(allowed ?? '');
}

export const SET_FILTERS = [
  combining('union', (first, second) => [...first, ...second]),
  combining('intersect', (first, second) => filterByMembership(first, second, true)),
  combining('difference', (first, second) => filterByMembership(first, second, false)),
  combining('symmetric_difference', (first, second) => [
    ...filterByMembership(first, second, false),
    ...filterByMembership(second, first, false),
  ]),
  picking('permutations', (index, picked) => !picked.includes(index)),
  picking('combinations', (index, picked) => index > (picked.at(-1) ?? -1)),
  picking('combinations_with_replacement', (index, picked) => index >= (picked.at(-1) ?? 0)),
  zipping('zip', Math.min),
  zipping('zip_longest', Math.max),
  new PyFunction('product', (args, keywords) => {
    const lists = args.map(iterate);
    const listAt = (place: number): Items => lists[place % lists.length] ?? [];
    const length = lists.length * asInt(onlyKeyword('product', keywords, 'repeat') ?? 1);
    const rows = arrangements(length, (picked) => [...listAt(picked.length).keys()]);
    return new Generator(
      rows.map((row) => new PyTuple(row.map((index, place) => listAt(place)[index] ?? null))),
    );
  }),
  defineFunction('compress', ['data', 'selectors'], ([value, selectors]) => {
    const wanted = iterate(selectors);
    return new Generator(iterate(value).filter((_, index) => isTruthy(wanted[index] ?? null)));
  }),
];
