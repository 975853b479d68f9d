import { z } from 'zod';
import { isList, isMap, Scalar, type Value } from '../../../input/value.js';
import { listOf } from '../../api/arguments.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { ownsNothing } from '../../api/things.js';
import { right } from '../../api/verdict.js';

const KINDS = {
  present: () => true,
  boolean: (value) => value instanceof Scalar && typeof value.value === 'boolean',
  integer: (value) => value instanceof Scalar && Number.isInteger(value.value),
  string: (value) => value instanceof Scalar && typeof value.value === 'string',
  listing: isList,
  dictionary: isMap,
} satisfies Record<string, (value: Value) => boolean>;

const paths = z.union([z.string(), z.array(z.string())]).optional();

export const testCheckPillar = defineState({
  name: 'test.check_pillar',
  summary:
    'The host has these vars, of these kinds. If not, its plan does not compile and it is not changed.',
  example: 'settings:\n  test.check_pillar:\n    - present: []\n',
  platforms: ['posix', 'windows'],
  effects: 'none',
  owns: ownsNothing,
  schema: z.strictObject({
    name: z.string().describe('Any text.'),
    present: paths.describe('A var that must exist, such as `db:port`, or a list.'),
    boolean: paths.describe('Those that must be true or false.'),
    integer: paths.describe('Those that must be whole numbers.'),
    string: paths.describe('Those that must be text.'),
    listing: paths.describe('Those that must be lists.'),
    dictionary: paths.describe('Those that must be maps.'),
  }),
  prepare(args, tree) {
    for (const kind of Object.keys(KINDS) as (keyof typeof KINDS)[]) {
      const wrong = listOf(args[kind]).find((path) => !KINDS[kind](tree.variable(path, kind)));
      if (wrong !== undefined) throw new ArgumentError(kind, `the var "${wrong}" is no ${kind}.`);
    }
    return args;
  },
  check: () => Promise.resolve(right('the vars are there')),
});
