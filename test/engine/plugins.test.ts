import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as library from '../../src/index.js';
import { projectOnDemoServers } from '../cli/demo-servers.js';
import { filesOn, readPage } from '../docs/markdown.js';
import { cliPath, makeFolder, makeProject, runProcess } from '../support/index.js';

const { inventory } = await projectOnDemoServers({});
const projectWith = (files: Record<string, string>) =>
  makeProject({ 'states/top.yaml': "'*': []", ...files });

const declare = (name: string, rest: string) =>
  `defineState({ name: '${name}', summary: '', platforms: ['posix'], schema: z.strictObject({ name: z.string() }), ${rest} })`;
const IMPORT = "import { defineState, z, right, change, contentOf } from 'tssh';\n";

test("the manual's plugins plan, change and then leave alone, in a folder with nothing installed", async () => {
  const project = projectWith(filesOn('guides/plugins.md'));
  const home = makeFolder();
  const step = async (command: string) => {
    const result = await project.tssh([
      command,
      'web1',
      ...inventory,
      '--state',
      'git',
      '--var',
      `home=${home}`,
      '--json',
    ]);
    expect(result).toMatchObject({ code: 0, stderr: '' });
    return result.json.hosts.web1.steps[0];
  };
  expect((await step('plan')).operations).toEqual([expect.stringContaining('user.name deploy-robot')]);
  expect(existsSync(join(home, '.gitconfig'))).toBe(false);
  expect(await step('apply')).toMatchObject({
    status: 'changed',
    changes: { 'user.name': { old: null, new: 'deploy-robot' } },
  });
  expect(readFileSync(join(home, '.gitconfig'), 'utf8')).toContain('name = deploy-robot');
  expect((await step('apply')).status).toBe('ok');
  expect((await project.tssh(['doc', 'gitconfig.set'])).stdout).toMatch(
    /Effects: runs commands\nPlugin: plugins\/git.js[^]*value +text · required/,
  );
  expect((await project.tssh(['schema', 'state'])).json.definitions).toHaveProperty(['gitconfig.set']);
});

test('plugins load in every form, whatever package.json says, and their logs stay out of the JSON', async () => {
  const fine = "check: () => right('fine')";
  const project = projectWith({
    'package.json': '{ "type": "commonjs" }',
    'plugins/_shared.js': "export { right } from 'tssh';",
    'plugins/a.js': `import { defineState } from 'tssh'; import { z } from 'zod'; import { right } from './_shared.js';
      console.log('loaded'); export const one = ${declare('a.one', fine)}; export default [one, ${declare('a.two', fine)}];`,
    'plugins/b.js': `module.exports = ({ defineState, z, right }) => { ${declare('b.one', fine)}; };`,
    'plugins/c.mjs': `export const helpers = { kinds: (...all) => all.map((each) => typeof each).join() };`,
    'plugins/d.js': `${IMPORT}export default ${declare(
      'd.file',
      `async check({ name }, host) { return (await host.exists(name)) ? right('there') : change({ todo: 'write', done: 'wrote',
        operations: [{ kind: 'write', path: name, content: contentOf('x'), mode: 0o600 }] }); }`,
    )};`,
    'states/all.yaml': `x: { a.one: { name: '{{kinds 1 1.10 true "a"}}' }, b.one: }\ny: a.two\n${makeFolder()}/f: d.file`,
  });
  const { json, stderr } = await project.tssh(['apply', 'web1', ...inventory, '--state', 'all', '--json']);
  expect(stderr).toBe('loaded\n');
  expect(json.hosts.web1.steps).toMatchObject([
    { name: 'number,string,boolean,string', status: 'ok' },
    { status: 'ok' },
    { status: 'ok' },
    { status: 'changed' },
  ]);
});

test('a function that throws or answers nonsense fails its own step, and names its file', async () => {
  const doing = (operation: string, more = '') =>
    `check: () => change({ todo: 'a', done: 'b', operations: [${operation}], ${more} })`;
  const folder = makeFolder();
  const write = `{ kind: 'write', path: '${folder}/written', content: contentOf(''), mode: 0o600 }`;
  const run = `{ kind: 'run', command: 'touch ${folder}/ran' }`;
  const cases = [
    ["check() { throw new Error('boom'); }", /boom \(plugins\/bad.js:2\)/],
    ['async check() {}', /must return right\(\), cannot\(\) or change\(\) \(plugins\/bad.js\)/],
    [doing("{ kind: 'exec' }"), /"operations.0.kind".*bad.js/],
    [doing("{ kind: 'run', command: 'true', user: 'root' }"), /"user".*bad.js/],
    [doing("{ kind: 'remove', path: 'relative' }"), /absolute path.*bad.js/],
    [doing('', "after() { throw 'late'; }"), /late.*bad.js/],
    [
      `effects: 'files', ${doing(`${write}, ${run}`)}`,
      /bad.f6 declares effects: 'files', but returned a command.*bad.js/,
    ],
    [
      `effects: 'files', ${doing('', `after: () => change({ todo: 'c', done: 'd', operations: [${run}] })`)}`,
      /returned a command.*bad.js/,
    ],
    [`effects: 'none', ${doing(write)}`, /returned a "write" operation.*bad.js/],
  ] as const;
  const project = projectWith({
    'plugins/bad.js':
      IMPORT + cases.map(([rest], i) => `export const f${i} = ${declare(`bad.f${i}`, rest)};`).join('\n'),
    'states/all.yaml': `${cases.map((_, i) => `s${i}: bad.f${i}`).join('\n')}\n'true': cmd.run`,
  });
  const { code, json } = await project.tssh(['apply', 'web1', ...inventory, '--state', 'all', '--json']);
  expect(code).toBe(1);
  expect(json.hosts.web1.steps).toMatchObject([
    ...cases.map(([, comment]) => ({ status: 'failed', comment: expect.stringMatching(comment) })),
    { status: 'changed' },
  ]);
  expect(readdirSync(folder)).toEqual([]);
});

test('a mistake in manages, guardContext or join names the plugin, and removes nothing', async () => {
  const folder = makeFolder({ precious: 'x' });
  const fine = "check: () => right('fine')";
  const touch = `check: async ({ name }, host) => (await host.exists(name)) ? right('there') :
    change({ todo: 'a', done: 'b', operations: [{ kind: 'run', command: ['touch', name] }] })`;
  const other = makeFolder();
  const project = projectWith({
    'plugins/bad.js': `${IMPORT}export const a = ${declare('bad.manages', `${fine}, manages: ({ name }) => name`)};
      export const b = ${declare('bad.context', `${fine}, guardContext() { throw new Error('lost'); }`)};
      export const c = ${declare('bad.join', `${touch}, join: () => ({ kind: 'change' })`)};`,
    'states/all.yaml': `${folder}/precious: bad.manages\n${folder}: { file.directory: { clean: true } }
guarded: { bad.context: { onlyif: 'true' } }\n${other}/a: bad.join\n${other}/b: bad.join`,
  });
  const { json } = await project.tssh(['apply', 'web1', ...inventory, '--state', 'all', '--json']);
  expect(json.hosts.web1.steps).toMatchObject([
    { status: 'ok' },
    { status: 'failed', comment: expect.stringMatching(/list of paths from "manages".*bad.js/) },
    { status: 'failed', comment: expect.stringMatching(/lost \(plugins\/bad.js:3\)/) },
    { status: 'changed' },
    { status: 'changed' },
  ]);
  expect(readdirSync(folder)).toEqual(['precious']);
});

test('every plugin that does not load is named, and stops only what needs the states', async () => {
  const cases = [
    ['export const a = 1;\nconst = ;', /0.js:2: .*Unexpected token/],
    ["\n\nthrow new Error('no');", /1.js:3: .*no\n +3 \| throw/],
    ["import 'not-installed';", /2.js: .*not-installed/],
    ['export const a = 1;', /3.js: .*exports no state function/],
    [`${IMPORT}export default ${declare('a.b', '')};`, /4.js: .*"check" of a.b: must be a function/],
    [
      `${IMPORT}export default ${declare('a.c', 'check() {}').replace('{ name: z', '{ timeout: z.int(), name: z')};`,
      /5.js: .*"timeout"/,
    ],
    [
      'export const helpers = { twice() {} }; export default () => ({ helpers });',
      /6.js: .*already declared in plugins\/00.js/,
    ],
    [
      `${IMPORT}export default ${declare('a.d', "check() {}, effects: 'file'")};`,
      /7.js: .*"effects" of a.d: must be one of none, files,/,
    ],
  ] as const;
  const project = projectWith({
    'plugins/00.js': 'export const helpers = { twice() {} };',
    ...Object.fromEntries(cases.map(([text], i) => [`plugins/${i}.js`, text])),
  });
  const { code, stderr } = await project.tssh(['apply', 'web1', ...inventory]);
  expect(code).toBe(2);
  for (const [, message] of cases) expect(stderr).toMatch(message);
  expect((await project.tssh(['ping', 'web1', ...inventory])).code).toBe(0);
});

test("a helper or a prepare that throws is a mistake at the state file's line", async () => {
  const project = projectWith({
    'plugins/p.js': `${IMPORT}export const helpers = { bad() { throw new Error('why'); }, async slow() { throw 1; } };
      export default ${declare('p.q', "check() {}, prepare() { throw new Error('unready'); }")};`,
    'states/s.yaml': "a: p.q\nb: { cmd.run: { name: '{{bad 1}}' } }\nc: { cmd.run: { name: '{{slow 1}}' } }",
  });
  const { code, stderr } = await project.tssh(['apply', 'web1', ...inventory, '--state', 's']);
  expect(code).toBe(2);
  expect(stderr).toMatch(/s.yaml:1: .*unready \(plugins\/p.js:3\)/);
  expect(stderr).toMatch(/s.yaml:2: bad: why \(plugins\/p.js:2\)/);
  expect(stderr).toMatch(/s.yaml:3: slow: a helper must return/);
});

test('a schema that throws names its plugin', async () => {
  const throwing = declare('p.q', 'check() {}').replace(
    'z.string()',
    'z.string().refine((name) => name.a.b)',
  );
  const project = projectWith({
    'plugins/p.js': `${IMPORT}export default ${throwing};`,
    'states/s.yaml': 'a: p.q',
  });
  const { code, stderr } = await project.tssh(['apply', 'web1', ...inventory, '--state', 's']);
  expect({ code, stderr }).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('in the plugin p.js:2'),
  });
});

test("the manual's program drives a run through the library, and ends by itself", async () => {
  const project = projectWith({
    ...filesOn('reference/library.md'),
    'states/top.yaml': "'*': [app]",
    'states/app.yaml':
      "'{{vars.root}}/release': { file.managed: { contents: '{{vars.release}}', makedirs: true } }",
  });
  symlinkSync(inventory[1], project.path('inventory'));
  mkdirSync(project.path('node_modules'));
  symlinkSync(join(cliPath, '../..'), project.path('node_modules/tssh'));
  const deploy = () => runProcess(process.execPath, ['deploy.mjs'], { cwd: project.dir, env: project.env });
  expect(await deploy()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^behind: 2\n(web\d changed\n){2}$/),
  });
  expect(readFileSync(join(inventory[1], '../hosts/web1/root/release'), 'utf8')).toBe('1.4.2\n');
  project.write('states/app.yaml', 'a: no.such');
  expect(await deploy()).toMatchObject({ code: 2, stderr: expect.stringContaining('app.yaml:1') });
});

test('the library exports what its page lists, and no more', () => {
  const rows =
    /## Exports[^]*?## Events/.exec(readPage('reference/library.md'))?.[0].match(/^\| `.*?\|/gm) ?? [];
  const listed = rows.flatMap((cell) => [...cell.matchAll(/`(\w+)/g)].map(([, name]) => name));
  expect(Object.keys(library).sort()).toEqual(listed.sort());
});
