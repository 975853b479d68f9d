import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { editorSchemas } from '../../src/project/authoring/editor-schemas.js';
import { builtinStates } from '../../src/resources/index.js';
import { makeProject } from '../support/index.js';

const checker = (schema) => new Ajv({ strict: false }).compile(JSON.parse(JSON.stringify(schema)));
const empty = makeProject();

test('doc lists the helpers of templates', async () => {
  const { stdout } = await empty.tssh(['doc', 'helpers']);
  for (const usage of ['{{range [start] stop [step]}}', '{{quote ', '[host=...]}}'])
    expect(stdout).toContain(usage);
});

test('doc works outside a project: it lists functions with their platforms, and describes one', async () => {
  const { stdout } = await empty.tssh(['doc']);
  for (const name of builtinStates.keys()) expect(stdout).toContain(`${name} `);
  expect(stdout.match(/\[(posix|windows)/g)).toHaveLength(builtinStates.size);
  expect((await empty.tssh(['doc', 'file.symlink'])).stdout).toMatch(
    /Platforms: posix[^]*target +text · required[^]*force +boolean · default: false[^]*Example\n/,
  );
  const { functions } = (await empty.tssh(['doc', 'cmd', '--json'])).json;
  expect(new Set(functions.map(({ name }) => name.split('.')[0]))).toEqual(new Set(['cmd']));
  expect(await empty.tssh(['doc', 'file.manged'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "file.managed"'),
  });
});

test('init makes a folder that works, whose files fit the schemas that they name, and overwrites nothing', async () => {
  const project = makeProject();
  const { files } = (await project.tssh(['init', 'my site', '--json'])).json;
  const written = files.filter((name) => name.endsWith('.yaml')).map((name) => join('my site', name));
  expect(written).toHaveLength(3);
  for (const file of written) {
    const schema = join(dirname(file), /\$schema=(.*)/.exec(project.read(file))?.[1] ?? '');
    expect(checker(JSON.parse(project.read(schema)))(parse(project.read(file))), file).toBe(true);
  }
  const mine = project.read('my site/states/hello.yaml').replace('/tmp/', `${project.dir}/`);
  project.write('my site/states/hello.yaml', mine);
  expect(await project.tssh(['-C', 'my site', 'apply', 'localhost'])).toMatchObject({ code: 0 });
  expect(project.read('tssh-hello.txt')).toMatch(/^Hello from localhost/);

  expect(await project.tssh(['init', 'my site'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('exists already'),
  });
  expect(project.read('my site/states/hello.yaml')).toBe(mine);
  expect(await project.tssh(['init', 'tssh-hello.txt'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cannot be written'),
  });
});

test('schema prints all, or one, or writes them', async () => {
  expect(Object.keys((await empty.tssh(['schema'])).json)).toEqual(['inventory', 'top', 'state']);
  expect((await empty.tssh(['schema', 'top', '--json'])).json).toMatchObject({
    error: null,
    schemas: { top: {} },
  });
  expect((await empty.tssh(['schema', 'tops'])).code).toBe(2);
  const project = makeProject({ 'states/a/b.yaml': '' });
  await project.tssh(['schema', '--write'], { cwd: project.path('states/a') });
  expect(existsSync(project.path('.schemas/state.json'))).toBe(true);
});

const checkers = Object.fromEntries(
  Object.entries(editorSchemas(builtinStates)).map(([kind, schema]) => [kind, checker(schema)]),
);

test.each([
  ['state', true, 'curl: pkg.installed'],
  ['state', true, 'editor: { pkg: [installed, { name: vim }] }'],
  ['state', true, '/a: { file.managed: [{ mode: 644 }, { makedirs: yes }, { require: [{ pkg: a }] }] }'],
  [
    'state',
    true,
    "/a: { file.managed: { makedirs: '{{vars.x}}', mode: {{vars.y}}, retry: { attempts: 3 } } }",
  ],
  ['state', true, 'include: [a]\nextend: { b: { service.running: } }'],
  ['state', true, 'params: { name: , port: 80 }'],
  ['state', true, 'include: [a, { state: site, as: shop, with: { port: 80 } }, {{vars.more}}]'],
  ['state', false, 'include: [{ state: site, port: 80 }]'],
  ['top', true, "'*': [{ state: site, as: shop }]"],
  ['top', false, "'*': [{ as: shop }]"],
  ['state', false, 'curl: pkg.instaled'],
  ['state', false, '/a: { file.manged: {} }'],
  ['state', false, '/a: { file.managed: [{ onwer: root }] }'],
  ['state', false, '/a: { file.managed: { makedirs: perhaps } }'],
  ['state', false, 'extend: { a: { cmd.run: { retry: { tries: 3 } } } }'],
  [
    'inventory',
    true,
    "groups: { web: { hosts: 'web*' } }\nhosts:\n  web[1:3]:\n  db: { port: 22, sudo: no, vars: { a: [1] } }",
  ],
  ['inventory', false, 'hosts: { db: { prot: 22 } }'],
  ['inventory', false, 'defaults: { transport: telnet }'],
  ['inventory', false, 'host: {}'],
  ['top', true, "'*': [base]"],
  ['top', false, '[base]'],
])('the %s schema says %s to %j', (kind, fits, text) => {
  expect(checkers[kind](parse(text, { logLevel: 'error' }))).toBe(fits);
});
