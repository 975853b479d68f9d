import { expect, test } from 'vitest';
import { z } from 'zod';
import { anyValue, bind, valueMap } from '../../src/input/schema/bind.js';
import { duration } from '../../src/input/schema/duration.js';
import { Scalar } from '../../src/input/value.js';
import { linesOf, parseYaml } from '../../src/input/yaml/yaml.js';

function read(text, schema) {
  const node = parseYaml(text, { code: 'states', locate: linesOf('f', text) });
  const bound = bind(node, schema, { what: 'file.managed', noun: 'argument' });
  return bound.ok ? bound.value : bound.problems.map(({ at, message }) => `${at?.line}: ${message}`);
}

const texts = z.union([z.string(), z.array(z.string())]);
const wrapped = z.preprocess((input) => [input].flat(), z.array(z.string()));
const tagged = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('count'), of: z.number() }),
  z.object({ kind: z.literal('text'), of: z.string() }),
]);

test.each([
  ['0644', z.string(), '0644'],
  ['no', z.enum(['yes', 'no']), 'no'],
  ["'2222'", z.int(), 2222],
  ["'true'", z.boolean(), true],
  ['1.10', z.lazy(() => z.string().optional().nullable()), '1.10'],
  ['null', z.string().nullable(), null],
  ['', z.string().default('absent'), 'absent'],
  ['~', z.number().default(7), 7],
  ['off', z.union([z.string(), z.boolean()]), false],
  ["'off'", z.union([z.boolean(), z.string()]), 'off'],
  ["'3'", z.union([z.enum(['first']), z.number()]), 3],
  ['[1.10, no]', texts, ['1.10', 'no']],
  ['010', wrapped, ['010']],
  ['{A: 010, B: }', z.record(z.string(), z.string()), { A: '010', B: '' }],
  ['{kind: text, of: 1.10}', tagged, { kind: 'text', of: '1.10' }],
  ['{a: [010]}', z.unknown(), { a: [10] }],
  ['5m', duration, 300_000],
  ['1.10', anyValue.describe('any').optional(), new Scalar('1.10', 1.1)],
  ['{a: no}', valueMap, new Map([['a', new Scalar('no', false)]])],
])('case %#: %j is read as the schema asks', (text, schema, expected) => {
  expect(read(`x: ${text}`, z.object({ x: schema }))).toEqual({ x: expected });
});

const args = z
  .object({
    user: z.string(),
    makedirs: z.boolean(),
    names: texts,
    kind: z.enum(['first', 'last']),
    timeout: duration,
    context: valueMap,
    retry: z.union([z.boolean(), z.strictObject({ attempts: z.int().min(1) })]),
  })
  .partial()
  .extend({ name: z.string() });

test.each([
  ['onwer: x', '2: file.managed has no argument "onwer". Did you mean "user"?'],
  ['constructor: x', '2: file.managed has no argument "constructor". It takes user, makedirs,'],
  ['makedirs: maybe', '2: the argument "makedirs" of file.managed must be true or false, not "maybe".'],
  ['user: [a]', '2: the argument "user" of file.managed must be text, not a list.'],
  ['names: {a: b}', '2: the argument "names" of file.managed must be text or a list, not a map.'],
  ['names:\n- a\n- b: c', '4: item 2 of the argument "names" of file.managed must be text, not a map.'],
  ['names:\n- a\n-', '4: item 2 of the argument "names" of file.managed must be text, not nothing.'],
  ['kind: lsat', 'must be "first" or "last", not "lsat". Did you mean "last"?'],
  ['timeout: soon', '2: the argument "timeout" of file.managed must be a duration such as'],
  ['context: [a]', '2: the argument "context" of file.managed must be a map'],
  [
    'retry:\n  attempts: 0',
    '3: "attempts" of the argument "retry" of file.managed must be at least 1, not "0".',
  ],
  ['retry:\n  atempts: 2', '3: this part of file.managed has no key "atempts". Did you mean "attempts"?'],
])('%j is one problem', (text, message) => {
  expect(read(`name: a\n${text}`, args)).toEqual([expect.stringContaining(message)]);
});

test('a required key is missing when absent or empty, but not when misspelt', () => {
  expect(read('', args)).toEqual(['1: file.managed needs a value for the argument "name".']);
  expect(read('user: a\nname:', args)).toEqual(['2: file.managed needs a value for the argument "name".']);
  expect(read('nmae: a', args)).toEqual(['1: file.managed has no argument "nmae". Did you mean "name"?']);
});

test("a schema's own message is kept", () => {
  const schema = args.refine((given) => given.user, 'give a user');
  expect(read('name: a', schema)).toEqual(['1: file.managed: give a user.']);
});
