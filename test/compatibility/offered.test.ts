// Programs written against 0.1.0 keep working. The lists in 0.1.0/ come from running that release (record.js).
// An addition passes. If a test fails, restore the feature that it names: do not edit the list.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkout, cliPath, makeFolder } from '../support/index.js';
import { cliIn } from './cli.js';
import { Features } from './features.js';
import { commandLine, library, newlyRequired, syntax } from './inputs.js';
import { outputs } from './outputs.js';

const released = (name: string) =>
  Features.parse(readFileSync(new URL(`0.1.0/${name}.txt`, import.meta.url), 'utf8'));
const tssh = cliIn(cliPath, makeFolder());

test('every command, operand and flag is still there', async () => {
  expect(released('command-line').missingFrom(await commandLine(tssh))).toEqual([]);
});

test('the library still exports every value and type', () => {
  expect(released('library').missingFrom(library(cliPath, checkout))).toEqual([]);
});

test('states and inventories still take every function, argument, control and setting', async () => {
  const [before, today] = [released('syntax'), await syntax(tssh)];
  expect(before.missingFrom(today)).toEqual([]);
  expect(newlyRequired(before, today)).toEqual([]);
});

test('every command keeps its exit codes, and its JSON and events keep their fields', async () => {
  expect(released('outputs').missingFrom(await outputs(cliPath, makeFolder()))).toEqual([]);
}, 180_000);

test.each([
  ['a: takes scalar', 'a: takes scalar | takes list\nb: required', []],
  ['a: takes "x" | takes number', 'a: takes scalar', []],
  ['a: takes list', 'a: takes any', []],
  ['a: required', 'a: optional', []],
  ['a: optional', 'a: required', ['a: optional']],
  ['a: takes "x" | takes "y"', 'a: takes "x"', ['a: takes "y"']],
  ['a: takes scalar', 'a: takes "x"', ['a: takes scalar']],
  ['a: takes list | takes any', 'a: takes scalar', ['a: takes list', 'a: takes any']],
  ['a: string', 'b: string', ['a: string']],
])('from %j to %j, what is lost is %j', (before, after, lost) => {
  expect(Features.parse(before).missingFrom(Features.parse(after))).toEqual(lost);
});

test('a new required argument is a break, unless its function is new too', () => {
  const before = Features.parse('old.fn: posix\nold.fn a: required');
  const after = Features.parse(
    'old.fn a: required\nold.fn b: required\nold.fn c: optional\nnew.fn a: required',
  );
  expect(newlyRequired(before, after)).toEqual(['old.fn b']);
});
