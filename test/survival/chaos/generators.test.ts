import { expect, test } from 'vitest';
import { builtinStates } from '../../../src/resources/index.js';
import { caseOf, ONE_TURN } from './case.js';
import { FAULTS } from './faults.js';
import { generators, NOT_GENERATED } from './generators/index.js';

test('every function that changes files has a generator, or a reason why not', () => {
  const changing = [...builtinStates.values()].filter(({ effects }) => effects.startsWith('files'));
  expect(Object.keys({ ...generators, ...NOT_GENERATED }).sort()).toEqual(
    changing.map(({ name }) => name).sort(),
  );
});

test('one turn of seeds has every generator, fault and way of running', () => {
  const cases = ONE_TURN.map(caseOf);
  const text = JSON.stringify(
    cases.map(({ tree, faults }) => [tree.states, tree.flags, faults.map(({ name }) => name)]),
  );
  const wanted = [
    ...Object.keys({ ...generators, ...FAULTS }),
    'delegate',
    'run_once',
    '--state',
    '--batch',
    '--prune',
  ];
  expect(cases.some(({ tree }) => tree.parts.some(({ isGrouped }) => isGrouped))).toBe(true);
  expect(wanted.filter((word) => !text.includes(`"${word}"`))).toEqual([]);
});
