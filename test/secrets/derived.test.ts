import { expect, test } from 'vitest';
import { compile, openProject } from '../../src/index.js';
import { makeFolder, makeProject } from '../support/index.js';

const INVENTORY = `
hosts:
  web:
    vars:
      db: { user: shopkeeper, password: !file password }
      pin: !file pin`;

const FILES = {
  'inventory/hosts.yaml': INVENTORY,
  'facts.json': '{}',
  password: 'Zq7/Kx9!wombat-Tr4',
  pin: '482915',
};

/** Compiles one command, and returns its name as the listing shows it. */
async function shown(file: string, state: string, files = {}) {
  const cwd = makeFolder({
    ...FILES,
    [`states/${file}`]: state,
    ...files,
  });
  const project = await openProject({ cwd });
  const { hosts, error } = await compile(project, {
    targets: ['*'],
    states: ['app'],
    factsFile: 'facts.json',
  });
  return hosts.web.steps?.[0]?.name ?? error.message;
}

const jinja = (text: string) =>
  shown('app.sls', `{% set s = pillar.db.password %}\na:\n  cmd.run:\n    - name: |-\n        ${text}`);
const handlebars = (text: string) => shown('app.yaml', `a:\n  cmd.run:\n    name: |-\n      x ${text}`);

test.each([
  's | urlencode',
  's | sha256',
  's | reverse',
  's | md5 | upper | base64_encode',
  "s | replace('/', '_')",
  "s.replace('7', '8').swapcase()",
  "s.split('!')[1]",
  's[2:9]',
  's[::2]',
  "s | list | join('.')",
  "s | list | map('upper') | reverse | join",
  "'.'.join(s)",
  "'%.7s' % s",
  "'{:.7}'.format(s)",
  "('shop:' ~ s) | urlencode",
  "s.encode('utf-16le') | base64_encode",
  's.encode().hex()[3:]',
  "[s] | map('sha1') | first",
  'pillar.db | json | sha256',
  "salt['hashutil.sha256_digest'](s)",
  'pillar.pin | int * 3',
])("Jinja's %s is a secret", async (expression) => {
  expect(await jinja(`x {{ ${expression} }} y`)).toBe('x ******** y');
});

test.each([
  ['{% filter urlencode %}{{ s }}{% endfilter %}', '********'],
  ['{{ s | length }} {{ s is string }} {{ s.count("q") }}', '18 True 1'],
  ['{{ pillar.db | json }}', '{"password": "********", "user": "shopkeeper"}'],
  ["{{ pillar.db.get('user') | upper }} {{ salt['pillar.get']('db:user', s) }}", 'SHOPKEEPER shopkeeper'],
  ["{{ ('shopkeeper ' ~ s).split(' ') | join('=') }}", 'shopkeeper=********'],
  ['{% macro m(p) %}login with {{ p }}{% endmacro %}{{ m(s) }}', 'login with ********'],
])('%s shows %s', async (text, expected) => {
  expect(await jinja(text)).toBe(expected);
});

test("what Salt's YAML leaves of a secret is a secret", async () => {
  const state = 'a:\n  cmd.run:\n    - name: {{ pillar.db.password }}';
  expect(await shown('app.sls', state, { password: 'Zq7wombat #Tr4' })).toBe('********');
});

test.each([
  ['{{replace vars.db.password "/" "_"}}', '********'],
  ['{{lookup (split vars.db.password "!") 1}}', '********'],
  ['{{upper (join (split vars.db.password "7") "+")}}', '********'],
  ['{{length vars.db.password}} {{eq vars.db.password "x"}}', '18 false'],
  ['{{json vars.db}}', '{"user":"shopkeeper","password":"********"}'],
])("Handlebars's %s shows %s", async (text, expected) => {
  expect(await handlebars(text)).toBe(`x ${expected}`);
});

test("what a plugin's helper makes of a secret is a secret", async () => {
  const project = makeProject({
    ...FILES,
    'plugins/mirror.mjs': "export const helpers = { mirror: (text) => [...text].reverse().join('') };",
    'states/app.yaml': 'a: { cmd.run: { name: "x {{mirror vars.db.password}} {{mirror vars.db.user}}" } }',
  });
  const { json } = await project.tssh('compile web --state app --facts facts.json --json'.split(' '));
  expect(json.hosts.web.steps[0].name).toBe('x ******** repeekpohs');
});
