import { build } from 'esbuild';
import { expect, test, vi } from 'vitest';
import { createRenderers } from '../../src/template/index.js';
import { checkout } from '../support/project.js';
import { saltTree } from './tree.js';

async function loadsOnPrecheck(files) {
  const renderers = createRenderers();
  const jinja = renderers.get('jinja');
  const spies = ['frontEnd', 'renderText', 'renderData'].map((name) => vi.spyOn(jinja, name));
  const tree = await saltTree({ 'top.sls': undefined, 'top.yaml': "'*': [main]", ...files }, { renderers });
  expect((await tree.precheck()).problems).toEqual([]);
  return spies.some((spy) => spy.mock.calls.length > 0);
}

test('Jinja is loaded before connecting if facts could lead to it, and otherwise never', async () => {
  const main = 'include: ["os.{{facts.os}}"]';
  expect(await loadsOnPrecheck({ 'main.yaml': main, 'os/Debian.yaml': 'a: test.nop' })).toBe(false);
  expect(await loadsOnPrecheck({ 'main.yaml': main, 'os/Debian.sls': 'a: test.nop' })).toBe(true);
  const templated = '/a: { file.managed: { contents: x, template: jinja } }';
  expect(await loadsOnPrecheck({ 'main.yaml': main, 'os/Debian.yaml': templated })).toBe(true);
});

test("only a dynamic import leads to Jinja's and Salt's code", async () => {
  const { metafile } = await build({
    absWorkingDir: checkout,
    entryPoints: ['src/index.ts'],
    bundle: true,
    packages: 'external',
    platform: 'node',
    loader: { '.sh': 'empty', '.ps1': 'empty', '.sql': 'empty' },
    write: false,
    metafile: true,
    logLevel: 'silent',
  });
  const isSalts = (path) =>
    /^src\/(?:salt|template\/(?:jinja|sls)|python(?!\/regex|\/fnmatch|\/ip-address|\/shlex))\//.test(path) ||
    /^src\/template\/vars\/(?:jinja|ansible)/.test(path);
  const ways = Object.entries(metafile.inputs)
    .filter(([path]) => !isSalts(path))
    .flatMap(([from, { imports }]) =>
      imports.filter(({ path }) => isSalts(path)).map((way) => ({ from, ...way })),
    );
  expect(ways.length).toBeGreaterThan(0);
  expect(ways.filter(({ kind }) => kind !== 'dynamic-import')).toEqual([]);
});
