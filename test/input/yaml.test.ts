import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { LIMITS } from '../../src/input/limits.js';
import { valueOf } from '../../src/input/node.js';
import { InputError } from '../../src/input/problem.js';
import { toJson } from '../../src/input/value.js';
import { linesOf, parseYaml } from '../../src/input/yaml/yaml.js';

const parse = (text) => parseYaml(text, { code: 'states', locate: linesOf('f', text) });
const json = (text) => toJson(valueOf(parse(text)));

describe('values', () => {
  test.each([
    ['0644', '0644', 644],
    ['1.10', '1.10', 1.1],
    ['no', 'no', false],
    ["'no'", 'no', 'no'],
    ['!!str 12', '12', '12'],
    ['!!int "12"', '12', 12],
    ['|\n  1\n', '1\n', '1\n'],
    ['', '', null],
    ['# only a comment\n', '', null],
    ['---\n...\n', '', null],
  ])('%j keeps its text and its value', (written, text, value) => {
    expect(parse(written)).toMatchObject({ scalar: { text, value } });
  });

  test.each([
    ['---\na: 1  \n...\n---\n', { a: 1 }],
    ['010: a\nno: b', { '010': 'a', no: 'b' }],
    ['{\n\t"a": [\n\t\t1\n\t]\n}', { a: [1] }],
    ['a: &x {p: 1, q: 1}\nb: {q: 2, <<: [*x, {p: 3, r: 3}]}', { a: { p: 1, q: 1 }, b: { p: 1, q: 2, r: 3 } }],
    ['- ls\n  -l', ['ls -l']],
    ['- |\n  a\n   - b\n', ['a\n - b\n']],
    ['a: 10\u00a0km', { a: '10\u00a0km' }],
  ])('reads %j', (text, expected) => {
    expect(json(text)).toEqual(expected);
  });

  test('reads back what JSON and YAML writers write', () => {
    const property = fc.property(fc.jsonValue({ maxDepth: 3 }), (value) => {
      const written = JSON.stringify(value, (_, item) => (Math.abs(item) > 1e15 ? 0 : item), '\t');
      expect(json(written)).toEqual(JSON.parse(written));
      expect(json(stringify(JSON.parse(written), { defaultStringType: 'QUOTE_DOUBLE' }))).toEqual(
        JSON.parse(written),
      );
    });
    fc.assert(property, { seed: 1 });
  });

  test('lines come from locate', () => {
    const locate = (line) => ({ file: 'source', line: line + 10, text: 'as written' });
    expect(() => parseYaml('a: 1\na: 2', { code: 'states', locate })).toThrow(
      'source:12: the key "a" is given twice, on line 11 and on line 12',
    );
  });
});

describe('mistakes', () => {
  test.each([
    ['a:\n  - x\n   - y\n  - z', 3, 'one space too much'],
    ['a:\n  - x\n - y\n  - z', 3, 'one space too little'],
    ['a:\n   - x\n  - y\n  - z', 2, 'one space too much'],
    ['a:\n - x\n  - y\n  - z', 2, 'one space too little'],
    ['a:\n  - x\n    - y', 3, 'would join it'],
    ['a:\n  - x\n   \t- y', 3, 'list item is indented with a tab'],
    ['a:\n\tb: 1', 2, 'line is indented with a tab'],
    ['a:\n\u00a0\u00a0b: 1', 2, 'non-breaking space'],
    ['a:\u00a01\nb: 2', 1, 'non-breaking space'],
    ['*: [base]', 1, "quotes: '*'"],
    ['*web: [base]', 1, "quotes: '*web'"],
    ['a: *.example.org', 1, "quotes: '*.example.org'"],
    ['@prod: [base]', 1, "quotes: '@prod'"],
    ['a: [web[01:03]]', 1, "quotes: 'web[01:03]'"],
    ['a: "x\nb: 1\nc: 2', 1, 'the " on this line is not closed'],
    ['a: [x, y\nb: 1\nc: [2]', 1, 'the [ on this line is not closed'],
    ['a: echo b: c\nd: 1', 1, 'Put it in quotes'],
    ['a: 1\n  b: 2', 2, 'indented further'],
    ['a:\n  b: 1\n c: 2', 3, 'does not line up'],
    ['a: 1\nb:2', 2, 'colon missing'],
    ['a: "C:\\dir"', 1, 'backslash'],
    ['a: 1\n---\nb: 2', 2, 'second YAML document'],
    ['a: 1\nb: !env X', 2, '!env can only mark one text'],
    ['a: !vault x', 1, '!vault is unknown'],
    ['a: &base 1\nb: *bsae', 2, 'Did you mean "base"?'],
    ['a: &x [*x]', 1, 'inside its own anchor'],
    ['```yaml\na: 1\n```', 1, 'Markdown fence'],
    ['// note\n{\n  "a": 1\n}', 1, 'begins with #'],
    ['<<: 1', 1, 'merges a map'],
  ])('%j', (text, line, words) => {
    expect(() => parse(text)).toThrow(`f:${line}: `);
    expect(() => parse(text)).toThrow(words);
  });

  const STATE = `nginx:
  file.managed:
    - source: a
    - mode: '644'
    - require:
        - pkg: nginx
        - base
        - file: b
    - contents: |
        text
    - user: root  # why
    - names:
        - x
        - y
other:
  cmd.run:
    - name: x
    - cwd: /`.split('\n');
  const items = STATE.flatMap((text, index) => (/^ *- /.test(text) ? [index] : []));

  test.each([
    ['one space too much', (text) => ` ${text}`],
    ['one space too little', (text) => text.slice(1)],
    ['with a tab', (text) => text.replace(/^ +/, '\t')],
  ])('any item indented %s is said to be that, at its line', (words, damage) => {
    for (const index of items) {
      const text = STATE.with(index, damage(STATE[index])).join('\n');
      expect.soft(() => parse(text)).toThrow(`f:${index + 1}: this list item is indented ${words}`);
    }
  });

  test('any text gives a node, or an InputError at one of its lines', () => {
    const pieces = fc.constantFrom(
      ...'a|: |- |\n|\n  | |\t|[|]|{|}|,|"|&x |*x|? |#|!t |<<|---|>|%'.split('|'),
    );
    const property = fc.property(fc.array(pieces, { maxLength: 14 }), (parts) => {
      const text = parts.join('');
      try {
        parse(text);
      } catch (error) {
        return error instanceof InputError && text.split('\n')[error.problems[0].at.line - 1] !== undefined;
      }
      return true;
    });
    fc.assert(property, { seed: 2, numRuns: 3000 });
  });
});

describe('limits', () => {
  const nested = (depth, inner = '1') => '['.repeat(depth) + inner + ']'.repeat(depth);

  test('nesting, also by way of aliases', () => {
    expect(parse(nested(LIMITS.nesting)).kind).toBe('list');
    for (const text of [
      nested(LIMITS.nesting + 1),
      nested(100_000),
      `a: &a ${nested(60)}\nb: ${nested(60, '*a')}`,
    ]) {
      expect(() => parse(text)).toThrow('nested deeper than the limit');
    }
  });

  test('aliases that multiply', () => {
    const levels = Array.from({ length: 9 }, (_, n) => `l${n + 1}: &l${n + 1} [${`*l${n},`.repeat(10)}]`);
    expect(() => parse(['l0: &l0 x', ...levels].join('\n'))).toThrow('aliases expand to more than the limit');
  });

  test('tokens', () => {
    expect(() => parse(`a: |\n x${'\n'.repeat(LIMITS.yamlTokens)} y`)).toThrow('YAML tokens');
  });
});
