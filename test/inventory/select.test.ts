import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkTarget, matchesTarget, selectHosts, shellExpansionHint } from '../../src/inventory/index.js';
import { indexNames, parsePattern } from '../../src/inventory/pattern.js';
import { scratchFolder } from '../input/scratch-folder.js';
import { loadText } from './load-text.js';

const FLEET = 'groups:\n  prod: { hosts: [web01, db1] }\n  spare:\nhosts:\n  web[01:03]:\n  db1:\n  db1.lan:';

test.each([
  [['web*'], 'web01 web02 web03'],
  [['db1, web02'], 'web02 db1'],
  [['db1', 'web01', 'db1'], 'web01 db1'],
  [['@prod'], 'web01 db1'],
  [['web*,&@prod'], 'web01'],
  [['!web03,web*'], 'web01 web02'],
  [['*,!@pr*,!absent'], 'web02 web03 db1.lan'],
  [['web[02:09]'], 'web02 web03'],
  [['web0[13],db?'], 'web01 web03 db1'],
  [['web0[!1]'], 'web02 web03'],
  [['{web01,db1}'], 'web01 db1'],
  [['*.lan'], 'db1.lan'],
])('%j selects %s, and a top file agrees', async (args, names) => {
  const inventory = await loadText(FLEET);
  const selected = selectHosts(inventory, args, scratchFolder());
  expect(selected.map(({ name }) => name).join(' ')).toBe(names);
  const matched = [...inventory.hosts.values()].filter((host) =>
    args.some((arg) => matchesTarget(arg, host)),
  );
  expect(matched).toEqual(selected);
});

test.each([
  [['web*', 'bd1'], 'no host matches "bd1". Did you mean "db1"?'],
  [['web*,&mail*'], 'no host matches "mail*"'],
  [['prod'], 'write @prod'],
  [['*,!@prdo'], 'there is no group "prdo". Did you mean "prod"?'],
  [['@spare'], 'That group is empty'],
  [['db1,!db1'], 'no host is left'],
  [['web*', '!web03'], 'only narrows a selection'],
  [['web[01'], 'bracket without its partner'],
  [['web01 db1'], 'Separate names with commas'],
  [['web*,!'], 'is empty'],
  [[''], 'a target is empty'],
  [[], 'no target was given'],
])('%j is refused', async (args, words) => {
  const inventory = await loadText(FLEET);
  expect(() => selectHosts(inventory, args, scratchFolder())).toThrow(words);
});

test('a target that is also a file may come from the shell', async () => {
  const [inventory, cwd] = [await loadText(FLEET), scratchFolder({ 'webpack.js': '', web01: '' })];
  expect(() => selectHosts(inventory, ['webpack.js'], cwd)).toThrow('the shell may have expanded');
  expect(shellExpansionHint(['web01'], cwd)).toContain('"web01" is also a file here');
  expect(shellExpansionHint(['web02'], cwd)).toBeUndefined();
});

test('a top file may match no host, but not name an unknown group', async () => {
  const inventory = await loadText(FLEET);
  expect(checkTarget('mail*,@spare', inventory)).toBeUndefined();
  expect(checkTarget('@prdo', inventory)).toContain('Did you mean "prod"?');
  expect(checkTarget('web[3:1]', inventory)).toContain('runs backwards');
});

test('the index finds what trying every name finds', () => {
  const word = (units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 4 });
  const names = fc.uniqueArray(word(['a', 'b', '1', 'é']), { minLength: 30, maxLength: 60 });
  const property = fc.property(
    names,
    word(['a', 'b', 'é', '*', '?', '[ab]', '[1:2]', '{a,b1}']),
    (all, text) => {
      const pattern = parsePattern(text);
      if (typeof pattern === 'string') throw new Error(pattern);
      expect(indexNames(all)(pattern).sort()).toEqual(all.filter(pattern.matches).sort());
    },
  );
  fc.assert(property, { seed: 3, numRuns: 300 });
});
