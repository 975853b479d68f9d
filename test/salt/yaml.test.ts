import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { pythonOfNode } from '../../src/salt/python-values.js';
import { parseSaltYaml, SaltYamlError } from '../../src/salt/yaml/index.js';
import { pyToJson, repr } from '../../src/python/index.js';
import { linesOf } from '../../src/input/yaml/yaml.js';

const parse = (text) => parseSaltYaml(text, linesOf('x.sls', text));
const read = (text) => repr(pythonOfNode(parse(text)));

test.each([
  [
    '[644, 0644, 0, 000, 089, -0644, 0x1f, 1_000, 22:22, 22:99]',
    "[644, 644, 0, 0, '089', -420, 31, 1000, 1342, '22:99']",
  ],
  [
    '[yes, On, FALSE, y, n, None, ~, null, 2020-01-01]',
    "[True, True, False, 'y', 'n', 'None', None, None, '2020-01-01']",
  ],
  [
    '[1.10, 1.0, 1e3, 1.5e+3, .5, -.inf, 12345678901234567890]',
    "[1.1, 1.0, '1e3', 1500.0, 0.5, -inf, 12345678901234567890]",
  ],
  ["{80: a, '443': b, yes: c}", "{80: 'a', '443': 'b', True: 'c'}"],
  ['a:\n    - b: {c: [1,\n  2], d: "x\n y"}\n    - e', "{'a': [{'b': {'c': [1, 2], 'd': 'x y'}}, 'e']}"],
  ['a:\n- b\n- - c\n  - d: 1\n    e:\nf:', "{'a': ['b', ['c', {'d': 1, 'e': None}]], 'f': None}"],
  ['  a: one\n    two\n\n    - three # four', "{'a': 'one two\\n- three'}"],
  [
    'a: |\n  x\n   y\n\nb: >-\n  x\n  y\n\n  z\nc: |+\n  x\n\nd: |2\n    x',
    "{'a': 'x\\n y\\n', 'b': 'x y\\nz', 'c': 'x\\n\\n', 'd': '  x'}",
  ],
  ['a: &x {b: 1, c: 2}\nd:\n  b: 3\n  <<: *x', "{'a': {'b': 1, 'c': 2}, 'd': {'c': 2, 'b': 3}}"],
  ['%YAML 1.1\n---\n? a\n: !!str 1\n...\n', "{'a': '1'}"],
  [
    String.raw`['it''s', "\t\x41\u00e9", C:\dir, a#b, http://x]`,
    String.raw`["it's", '\tAé', 'C:\\dir', 'a#b', 'http://x']`,
  ],
  ['a: 1\r\nb: |\r\n  x\r\n', "{'a': 1, 'b': 'x\\n'}"],
  ['# nothing\n', 'None'],
])('reads %j', (text, expected) => {
  expect(read(text)).toBe(expected);
});

test('a text argument gets a mode or a version as typed, and a truth value as Python prints it', () => {
  expect(parse('[0644, 1.10, yes, ~]').items.map(({ scalar }) => scalar.text)).toEqual([
    '0644',
    '1.10',
    'True',
    '',
  ]);
});

const BOMB = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n');

test.each([
  ['a: 1\nb: 2\na: 3', 3, 'given twice'],
  ['a:\n\t- b', 2, 'tab'],
  ['a:\n    b: 1\n  c: 2', 3, 'does not line up'],
  ['a: 1\nb: echo x: y', 2, 'Put it in quotes'],
  ['a: 1\nb: "x\nc: 2', 2, 'not closed'],
  ['a: [1,\nb: 2', 1, 'not closed'],
  ['a: "C:\\dir"', 1, 'backslash'],
  ['a:\n  - b:\u00a01', 2, 'non-breaking'],
  ['```yaml\na: 1', 1, 'Markdown'],
  ['a: 1\n: 2', 2, 'no key'],
  ['a: *.conf', 1, 'no anchor'],
  ['a: !command id', 1, 'secret'],
  ['a: 1\n---\nb: 2', 2, 'second YAML document'],
  ['['.repeat(5000), 1, 'nested deeper'],
  [`k0: &a0 x\n${BOMB}`, expect.any(Number), 'aliases expand'],
])('refuses case %#', (text, line, message) => {
  expect(() => parse(text)).toThrow(
    expect.objectContaining({ line, message: expect.stringContaining(message) }),
  );
});

test('reads what another library writes, in any style', () => {
  const text = fc.stringMatching(/^[a-c'"#{},*][a-c '"#:\n{},*]{0,30}$/);
  const { data } = fc.letrec((tie) => ({
    data: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.integer(),
      fc.boolean(),
      fc.array(tie('data')),
      fc.dictionary(fc.stringMatching(/^[a-c :]{1,5}$/), tie('data')),
    ),
  }));
  const style = fc.record({
    collectionStyle: fc.constantFrom('block', 'flow'),
    lineWidth: fc.constantFrom(20, 80),
  });
  const holds = (value, options) => {
    expect(pyToJson(pythonOfNode(parse(stringify([value], { version: '1.1', ...options }))))).toEqual([
      value,
    ]);
  };
  fc.assert(fc.property(data, style, holds), { seed: 1, numRuns: 300 });
});

test('any text is read or refused', () => {
  const piece = fc.constantFrom(...'a - : ? [ ] { } , " \' | > &a *a ! # \\ ---'.split(' '), ' ', '\n', '\t');
  const ends = (pieces) => {
    try {
      expect(parse(pieces.join('')).kind).toMatch(/scalar|list|map/);
    } catch (error) {
      expect(error).toBeInstanceOf(SaltYamlError);
    }
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 14, size: 'max' }), ends), { seed: 1, numRuns: 5000 });
});
