import { expect, test } from 'vitest';
import {
  compilePattern,
  escapePattern,
  findMatches,
  findMatchesBounded,
  parseFlags,
  parseReplacement,
  PatternError,
  substitute,
} from '../../src/python/regex/index.js';

const r = String.raw;

function sub(source, repl, text, flags = 0) {
  const pattern = compilePattern(source, flags);
  return substitute(text, findMatches(pattern, text), parseReplacement(repl, pattern));
}

test.each([
  [r`(?P<k>\w+)=(\d)`, r`\2:\g<k>\g<2>0\g<0>`, 'é=1', '1:é10é=1'],
  [r`(?P<q>['"]).*?(?P=q)`, 'S', `"a'b" 'c'`, 'S S'],
  ['(?i)port', 'x', 'PORT Port', 'x x'],
  ['(?i:p[a-o])rt', 'x', 'POrt PORT', 'x PORT'],
  ['(?i)p(?-i:o)', 'x', 'Po PO', 'x PO'],
  [r`(?m)\Aa|b\Z`, 'x', 'a\na\nb\nb', 'x\na\nb\nx'],
  ['a$', 'x', 'a\na\n', 'a\nx\n'],
  ['(?m)^.', 'x', 'a\rb\u2028c\nd', 'x\rb\u2028c\nx'],
  ['(?s)a.b', 'x', 'a\nb', 'x'],
  ['(?x) a \\  b # remark\n [ ]', 'x', 'a b ', 'x'],
  ['a{,2}', 'x', 'aaa', 'xxx'],
  ['a{x}]{', 'x', 'a{x}]{', 'x'],
  ['[]a-]+', 'x', 'b]-a', 'bx'],
  [r`[^\W\d]+`, 'x', 'ab1é-', 'x1x-'],
  [r`\bé\b`, 'x', 'é aé', 'x aé'],
  [r`(?a)\w`, 'x', 'aé', 'xé'],
  [r`\-\"\#\x41\101\u00e9`, 'x', '-"#AAé', 'x'],
  ['a++a|(?>b+)b', 'x', 'aaa bbb', 'aaa bbb'],
  ['(a)|b', r`[\1]`, 'ab', '[a][]'],
  ['a', r`$& $1 \\ \. \n\101`, 'a', '$& $1 \\ \\. \nA'],
  ['x*', '-', 'ax😀', '-a--😀-'],
])('%s with %s', (pattern, repl, text, expected) => {
  expect(sub(pattern, repl, text)).toBe(expected);
});

test.each([
  ['(a', '', 'never closed'],
  ['a)', '', 'nothing opened'],
  ['[a', '', 'never closed'],
  ['[z-a]', '', 'bad character range'],
  ['a**', '', 'nothing to repeat'],
  ['a{2,1}', '', 'out of order'],
  [r`\e`, '', r`bad escape \e`],
  ['(?<n>a)', '', '(?P<name>'],
  ['a(?i)', '', 'at the start'],
  ['(a)?(?(1)b|c)', '', 'not supported'],
  [r`(a)?\1`, '', 'may not have matched'],
  ['(a)', r`\10`, r`write \g<1>`],
  ['a', r`C:\dir`, r`bad escape \d`],
  ['a', 'x\\', 'bad escape'],
])('%s with %s is refused', (pattern, repl, message) => {
  expect(() => sub(pattern, repl, '')).toThrow(PatternError);
  expect(() => sub(pattern, repl, '')).toThrow(message);
});

test('flags are numbers or names', () => {
  expect([8, '10', 'dotall', ['re.I', 'MULTILINE']].map(parseFlags)).toEqual([8, 10, 16, 10]);
  expect(() => parseFlags('LOCALE')).toThrow('not supported');
});

test('escaped text matches itself', () => {
  const text = String.fromCharCode(...Array(128).keys());
  expect(sub(escapePattern(text), 'x', text, parseFlags('VERBOSE'))).toBe('x');
});

test('a pattern that backtracks without end is given up, and timers fire meanwhile', async () => {
  let ticks = 0;
  const timer = setInterval(() => ticks++, 20);
  const search = findMatchesBounded(compilePattern('^(a+)+$'), [`${'a'.repeat(60)}!`]);
  await expect(search).rejects.toThrow('backtracks without end');
  clearInterval(timer);
  expect(ticks).toBeGreaterThan(5);
});

test('a search that is only slow gives its matches', async () => {
  const [found] = await findMatchesBounded(compilePattern('(?m)^(a+)+$'), [`${'a'.repeat(23)}!\naa`]);
  expect(found).toEqual([{ start: 25, end: 27, groups: ['aa', 'aa'] }]);
});
