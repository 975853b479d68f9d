import { expect, test } from 'vitest';
import { parseVarFlags } from '../../src/inventory/index.js';
import { Scalar, toJson } from '../../src/input/value.js';

test.each([
  [['a=no', 'b=80', 'c='], { a: false, b: 80, c: null }],
  [["a='no'", 'b="1\\n"', "c=it's"], { a: 'no', b: '1\n', c: "it's" }],
  [['a=b: c # d=e', 'b=[warn] x', 'c=*'], { a: 'b: c # d=e', b: '[warn] x', c: '*' }],
  [['a=[1, b]', 'b={c: 1}', 'b.d.e=2'], { a: [1, 'b'], b: { c: 1, d: { e: 2 } } }],
  [['a=1', 'a=2'], { a: 2 }],
])('%j', (flags, expected) => {
  expect(toJson(parseVarFlags(flags))).toEqual(expected);
});

test('a value keeps its text', () => {
  expect(parseVarFlags(['v=1.10']).get('v')).toEqual(new Scalar('1.10', 1.1));
});

test.each(['a', '=1', 'a..b=1', 'a=[[1]'])('%j is refused', (flag) => {
  expect(() => parseVarFlags([flag])).toThrow(/^--var /);
});
