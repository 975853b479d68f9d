import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compile, listHosts, openProject, validate } from '../../src/index.js';
import { makeFolder } from '../support/index.js';

const INVENTORY = `
defaults:
  vars:
    db: { password: !command echo used >>fetched; echo hunter2, user: app, spare: !command echo spare >>fetched }
    gone: !env TSSH_TEST_UNSET
    failing: !command echo locked >&2; exit 4
    empty: !command 'true'
    word: !command echo ok
hosts: { 'web[1:3]': }`;

async function projectWith(files: Record<string, string>, options = {}) {
  const dir = makeFolder({ 'inventory/hosts.yaml': INVENTORY, 'facts.json': '{}', ...files });
  const project = await openProject({ cwd: dir, ...options });
  return {
    project,
    list: () => compile(project, { targets: ['*'], states: ['app'], factsFile: 'facts.json' }),
    fetched: () => (existsSync(join(dir, 'fetched')) ? readFileSync(join(dir, 'fetched'), 'utf8') : ''),
  };
}

const TREES = {
  Handlebars: {
    'states/app.yaml': 'a: { cmd.run: { name: "x {{vars.db.password}} {{length (keys vars.db)}}" } }',
  },
  Jinja: {
    'states/app.sls':
      'a:\n  cmd.run:\n    - name: x {{ pillar.db.password.strip() }} {{ pillar.db | length }}',
  },
  'pillar.get': {
    'states/app.sls':
      "a:\n  cmd.run:\n    - name: x {{ salt['pillar.get']('db:password') }} {{ salt['pillar.get']('db', {'user': 1}, merge=True) | length }}",
  },
  'a loop': {
    'states/app.sls':
      "a:\n  cmd.run:\n    - name: x {% for k, v in pillar.db.items() if k == 'password' %}{{ v | trim if v is string and v.startswith('h') }}{% endfor %} 3",
  },
  'the pillar': {
    'pillar/top.sls': "base: { '*': [own] }",
    'pillar/own.sls': 'own: !command echo used >>fetched; echo hunter2\nother: !command echo spare >>fetched',
    'states/app.sls': 'a:\n  cmd.run:\n    - name: x {{ pillar.own }} 3',
  },
  'a .yaml state': {
    'states/app.yaml':
      'a:\n  cmd.run:\n    name: x hunter2 3\n    stdin: !command echo used >>fetched; echo hunter2',
  },
  'a .sls state': {
    'states/app.sls':
      'a:\n  cmd.run:\n    - name: x hunter2 3\n    - stdin: !command echo used >>fetched; echo hunter2',
  },
};

test.each(Object.entries(TREES))(
  'by %s, only the secret that is used is fetched, once, and it is masked',
  async (_way, files) => {
    const { list, fetched } = await projectWith(files);
    const listing = await list();
    expect([listing.error, listing.hosts.web3.steps[0]?.name, fetched()]).toEqual([
      null,
      'x ******** 3',
      'used\n',
    ]);
    expect(JSON.stringify(listing)).not.toContain('hunter2');
  },
);

test('showSecrets masks nothing', async () => {
  const { list } = await projectWith(TREES.Handlebars, { showSecrets: true });
  expect((await list()).hosts.web1.steps[0].name).toBe('x hunter2 3');
});

test('validate and hosts fetch nothing', async () => {
  const { project, fetched } = await projectWith({
    ...TREES.Handlebars,
    'states/top.yaml': "'*': [app]",
    'states/b.yaml': '/a: { file.managed: { mode: "{{vars.gone}}" } }',
  });
  expect((await validate(project)).error).toBeNull();
  expect((await listHosts(project, { targets: ['web1'] })).hosts.web1.vars).toMatchObject({
    db: { password: '********', user: 'app' },
  });
  expect(fetched()).toBe('');
});

test.each([
  ['gone', /hosts.yaml:5: .*TSSH_TEST_UNSET is not set/],
  ['failing', /hosts.yaml:6: .*exit 4: locked/],
  ['empty', /hosts.yaml:7: .*it is empty/],
  ['db.password', /app.yaml:1: .*\*{8}/],
])('vars.%s as a requisite is an error that shows no secret', async (name, words) => {
  const { list } = await projectWith({
    'states/app.yaml': `a: { cmd.run: { require: ["{{vars.${name}}}"] } }`,
  });
  expect((await list()).error?.message).toMatch(words);
});

test.each([
  ['states/app.yaml', 'a: { cmd.run: { stdin: !env TSSH_TEST_UNSET } }', 'is not set'],
  ['states/app.sls', 'a:\n  cmd.run:\n    - stdin: !env TSSH_TEST_UNSET', 'is not set'],
  ['states/app.sls', 'a:\n  cmd.run:\n    - stdin: {{ pillar.gone }}', 'is not set'],
  ['states/app.yaml', 'a:\n  cmd.run:\n    stdin: !command echo {{host.name}}', 'cannot hold {{...}}'],
])('%s with %j fails its hosts', async (file, text, words) => {
  const { list } = await projectWith({ [file]: text });
  expect((await list()).hosts.web1.error?.message).toContain(words);
});

test('a secret that is one of our own words leaves the frame of a document alone', async () => {
  const { list } = await projectWith({ 'states/app.yaml': 'a: { cmd.run: { name: "{{vars.word}}" } }' });
  expect((await list()).hosts.web1).toMatchObject({ status: 'ok', steps: [{ name: '********' }] });
});
