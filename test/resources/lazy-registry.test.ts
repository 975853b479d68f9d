import { expect, test } from 'vitest';
import { deferModuleImports } from '../../.config/bundle/scripts.js';
import { builtinStates } from '../../src/resources/index.js';
import { LazyRegistry } from '../../src/resources/lazy-registry.js';

test('every built-in function stands under the module that its name begins with', () => {
  const names = [...builtinStates.keys()];
  expect(names).toContain('ssh_known_hosts.present');
  expect(names.map((name) => builtinStates.get(name)?.name)).toEqual(names);
});

test('only the module that is asked for is loaded, and added functions replace built-in ones', () => {
  const loads = [];
  const moduleOf = (name: string) => () => {
    loads.push(name);
    return [{ name: `${name}.present` }];
  };
  const own = { name: 'two.present' };
  const registry = new LazyRegistry({ one: moduleOf('one'), two: moduleOf('two') }).with([own]);
  const found = ['one.present', 'one.absent', 'one', 'constructor.name'].map((name) => registry.has(name));
  expect([found, loads]).toEqual([[true, false, false, false], ['one']]);
  expect(registry.get('two.present')).toBe(own);
  expect([...registry]).toEqual([
    ['one.present', { name: 'one.present' }],
    ['two.present', own],
  ]);
  expect(new Map(registry).get('two.present')).toBe(own);
});

test('the build defers every import of a module, or fails', () => {
  const good = "import * as cron from './modules/cron/index.js';\n";
  expect(deferModuleImports(good)).toMatch(/^const cron = .*require\('.\/modules\/cron\/index.js'\)/);
  expect(() => deferModuleImports('export const builtinStates = {};')).toThrow('no such line');
  for (const line of [
    "import { states } from './modules/git/index.js';",
    "import * as git from './modules/git/latest.js';",
    "export * from './modules/git/index.js';",
  ])
    expect(() => deferModuleImports(good + line)).toThrow(line);
});

test("a user's function that declares no effects gets those of the built-in module that it is named after", () => {
  const added = [{ name: 'file.motd' }, { name: 'file.own', effects: 'commands' }, { name: 'motd.set' }];
  const registry = builtinStates.with([...added, { name: 'cmd.mine' }]);
  expect(added.map(({ name }) => registry.get(name).effects)).toEqual(['files', 'commands', undefined]);
  expect(registry.get('cmd.mine').judgedByExitStatus).toBe(true);
});
