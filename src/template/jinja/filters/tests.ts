import {
  defineFunction,
  equals,
  numberOf,
  PyDict,
  PyFloat,
  PyObject,
  PyTuple,
  str,
  Undefined,
  type PyFunction,
  type PyValue,
} from '../../../python/index.js';
import type { FiltersAndTests } from '../evaluate/compiler.js';
import { ARITHMETIC } from '../python/arithmetic.js';
import { COMPARISONS } from '../python/comparisons.js';
import { indexable } from '../python/sequences.js';
import { isLower, isUpper } from '../python/text-methods.js';

const hasRemainder = (value: PyValue, divisor: PyValue, rest: number): boolean =>
  equals(ARITHMETIC['%'](value, divisor), rest);
const isSequence = (value: PyValue): boolean =>
  value instanceof Undefined ? value.lenient : value instanceof PyDict || indexable(value) !== undefined;

export const isIterable = (value: PyValue): boolean =>
  value instanceof Undefined
    ? value.or(true)
    : isSequence(value) || (value instanceof PyObject && !!value.iterate);

const OF_ONE: Record<string, (value: PyValue) => boolean> = {
  defined: (value) => !(value instanceof Undefined),
  undefined: (value) => value instanceof Undefined,
  none: (value) => value === null,
  boolean: (value) => typeof value === 'boolean',
  true: (value) => value === true,
  false: (value) => value === false,
  integer: (value) => typeof value === 'number' || typeof value === 'bigint',
  float: (value) => value instanceof PyFloat,
  number: (value) => numberOf(value) !== undefined,
  string: (value) => typeof value === 'string',
  mapping: (value) => value instanceof PyDict,
  list: (value) => Array.isArray(value),
  sequence: isSequence,
  iterable: isIterable,
  callable: (value) => value instanceof Undefined || (value instanceof PyObject && !!value.call),
  escaped: () => false,
  lower: (value) => isLower(str(value)),
  upper: (value) => isUpper(str(value)),
  odd: (value) => hasRemainder(value, 2, 1),
  even: (value) => hasRemainder(value, 2, 0),
};

const isEmptyTuple = (value: PyValue): boolean => value instanceof PyTuple && value.items.length === 0;

const OF_TWO: [string[], (value: PyValue, other: PyValue) => boolean][] = [
  [['==', 'eq', 'equalto'], COMPARISONS['==']],
  [['!=', 'ne'], COMPARISONS['!=']],
  [['<', 'lt', 'lessthan'], COMPARISONS['<']],
  [['<=', 'le'], COMPARISONS['<=']],
  [['>', 'gt', 'greaterthan'], COMPARISONS['>']],
  [['>=', 'ge'], COMPARISONS['>=']],
  [['in'], COMPARISONS.in],
  [['sameas'], (value, other) => value === other || (isEmptyTuple(value) && isEmptyTuple(other))],
];

export const TESTS = [
  ...Object.entries(OF_ONE).map(([name, holds]) =>
    defineFunction(name, ['value'], ([value]) => holds(value)),
  ),
  ...OF_TWO.flatMap(([names, holds]) =>
    names.map((name) => defineFunction(name, ['value', 'other'], ([value, other]) => holds(value, other))),
  ),
  defineFunction('divisibleby', ['value', 'num'], ([value, divisor]) => hasRemainder(value, divisor, 0)),
];

/** The tests `filter` and `test`, which say whether a name exists: `'yaml' is filter`. */
export const existenceTests = (filtersAndTests: FiltersAndTests): PyFunction[] =>
  (['filter', 'test'] as const).map((kind) =>
    defineFunction(kind, ['value'], ([name]) => filtersAndTests[kind].has(str(name))),
  );
