import { expect, test } from 'vitest';
import { builtinStates } from '../../src/resources/index.js';
import { described, project } from './project.js';

async function compileWithTimer(called, args) {
  const main = JSON.stringify({ '/a': { [called]: { ...args, revert_unless_reachable: '60s' } } });
  return (await project(main, { registry: builtinStates })).compile();
}

test.each([
  ['file.managed', { contents: 'x' }, []],
  ['alias.present', { name: 'root', target: 'ops' }, []],
  ['file.touch', {}, [expect.stringContaining('reverts only the files that file.touch writes')]],
  ['file.exists', {}, [expect.stringContaining('has no effect, because file.exists changes nothing')]],
])('%s takes revert_unless_reachable', async (called, args, warnings) => {
  const compiled = await compileWithTimer(called, args);
  expect(described(compiled)).toBe('');
  expect(compiled.plan[0].revertMs).toBe(60_000);
  expect(compiled.warnings.map(({ message }) => message)).toEqual(warnings);
});

test.each([
  ['cmd.run', {}],
  ['file.managed', { contents: 'x', delegate: 'db1' }],
])('%s with %j is refused revert_unless_reachable', async (called, args) => {
  expect(described(await compileWithTimer(called, args))).toContain('a file of its own host');
});
