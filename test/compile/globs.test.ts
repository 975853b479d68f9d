// Each long input here would take hours if a star backtracked, so the tests need no clock.
import { expect, test } from 'vitest';
import { wildcard } from '../../src/input/stars.js';
import { parsePattern } from '../../src/inventory/pattern.js';
import { globMatcher } from '../../src/python/fnmatch.js';
import { searchFor } from '../../src/salt/targeting/matchers.js';
import { described, planOf, project } from './project.js';

const MATCHERS = {
  fnmatch: (glob, text) => globMatcher(glob)?.(text) ?? glob === text,
  wildcard: (glob, text) => wildcard(glob).test(text),
  target: (glob, text) => parsePattern(glob).matches(text),
};

const wordsOf = (letters: string, length: number): string[] =>
  length === 0
    ? ['']
    : ['', ...wordsOf(letters, length - 1).flatMap((word) => [...letters].map((one) => one + word))];

test.each(Object.entries(MATCHERS))(
  '%s agrees with plain backtracking, and does not backtrack',
  (_, matches) => {
    const texts = wordsOf('a1', 4).slice(1);
    for (const glob of wordsOf('a1*?', 5).slice(1)) {
      const plain = new RegExp(`^${glob.replaceAll('?', '.').replaceAll('*', '.*')}$`);
      expect(
        texts.filter((text) => matches(glob, text)),
        glob,
      ).toEqual(texts.filter((text) => plain.test(text)));
    }
    expect(matches('*a*a*a*a*a*b', 'a'.repeat(2000))).toBe(false);
    expect(matches('*a*a*a*a*a*b', `${'a'.repeat(2000)}b`)).toBe(true);
  },
);

test('a choice between two stars of a target may have alternatives of different lengths', () => {
  expect(MATCHERS.target('*{abc,b}*c', 'abc')).toBe(true);
  expect(MATCHERS.target('*.{a*,b}.[x-z]', 'w.a1.y')).toBe(true);
  expect(parsePattern(`*${'{a,b}'.repeat(30)}`)).toMatch(/more than 1000/);
});

test("a Salt target's regular expression that backtracks without end is refused", () => {
  expect(() => searchFor('(a+)+b', 'a'.repeat(200))).toThrow(/backtracks without end/);
});

test('of several steps that give an argument by use and use_in, the last wins', async () => {
  const plan = await planOf(`
z1: { cmd.run: { cwd: /z1, use_in: [both] } }
a1: { cmd.run: { cwd: /a1 } }
glob: { cmd.run: { use: ['*1'] } }
both: { cmd.run: { use: [a1] } }
late: { cmd.run: { use: [a1] } }
own: { cmd.run: { cwd: /own, use: ['*1'], use_in: ['lat*'] } }
`);
  expect(plan.slice(2).map(({ args }) => args.cwd)).toEqual(['/a1', '/a1', '/own', '/own']);
});

test('use is refused past the limit', async () => {
  const step = (i) => `s${i}: { cmd.run: { k${i}: 1, use: ['*'] } }\n`;
  const tree = await project(Array.from({ length: 1500 }, (_, i) => step(i)).join(''));
  expect(described(await tree.compile())).toContain('"use" links more than 2,000,000');
});
