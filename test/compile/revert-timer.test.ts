import { expect, test } from 'vitest';
import { builtinStates } from '../../src/resources/index.js';
import { described, project } from './project.js';

async function compileWithTimer(called, args) {
  const main = JSON.stringify({ '/a': { [called]: { revert_unless_reachable: '60s', ...args } } });
  return (await project(main, { registry: builtinStates })).compile();
}

test.each([
  ['file.managed', { contents: 'x' }, []],
  ['cmd.run', { undo: 'true' }, []],
  ['file.managed', { contents: 'x', revert_unless_reachable: { port: 2222 } }, []],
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
  ['service.running', { name: 'ssh' }],
  ['file.managed', { contents: 'x', delegate: 'db1' }],
])('%s with %j is refused revert_unless_reachable', async (called, args) => {
  expect(described(await compileWithTimer(called, args))).toContain('a file of its own host');
});

test.each([
  ['1s', '2s or longer'],
  [{ within: '1s' }, '2s or longer'],
  ['soon', 'a duration'],
  [true, 'a duration'],
  [{ port: 70000 }, '65535'],
  [{ prot: 22 }, 'Did you mean "port"'],
  [{ user: '-oProxyCommand=x' }, 'the name of a user'],
])('revert_unless_reachable: %j is refused', async (written, words) => {
  expect(described(await compileWithTimer('file.managed', { revert_unless_reachable: written }))).toContain(
    words,
  );
});

test('false means no timer, on any function', async () => {
  const { plan } = await compileWithTimer('cmd.run', { revert_unless_reachable: false });
  expect(plan[0].revertMs).toBeUndefined();
});
