import { describe, expect, test } from 'vitest';
import { builtinStates as registry } from '../../src/resources/index.js';
import { described, idsOf, planOf, project } from './project.js';

const SITE = `# One site. {{ this comment is no template
params:
  name:
  port: 8080
---
include: [nginx]
conf:
  file.managed: { name: '/etc/{{params.name}}.conf', source: ./site.hbs, watch_in: [{ service: nginx }] }
check:
  cmd.run: { require: [conf] }
`;
const FILES = {
  'site.yaml': SITE,
  'site.hbs': '{{params.name}}:{{params.port}}',
  'nginx.yaml': 'nginx: service.running',
};
const TWO = `include:
  - { state: site, as: shop, with: { name: shop, port: 0801 } }
  - { state: site, as: blog, with: { name: blog } }
`;
const tree = (main, more = {}) => ({ ...FILES, 'main.yaml': main, ...more });
const problemsOf = async (files, options?) => described(await (await project(files, options)).compile());
const listOf = async (files, options?) => {
  const compiled = await (await project(files, options)).compile();
  expect(described(compiled)).toBe('');
  return Object.fromEntries(compiled.list().map((step) => [step.id, step]));
};
const targetsOf = (plan, id, kind = 'require') =>
  plan.find((step) => step.id === id).requisites[kind].map((key) => key.split('\0')[1]);

describe('instances', () => {
  test('have their own ids, parameters and requisites, and share what they include without "as"', async () => {
    const files = tree(`${TWO}conf: cmd.run\nlast: { cmd.run: { require: [{ sls: shop }, blog/check] } }`);
    const plan = await planOf(files);
    expect(targetsOf(plan, 'shop/check')).toEqual(['shop/conf']);
    expect(targetsOf(plan, 'nginx', 'watch')).toEqual(['shop/conf', 'blog/conf']);
    expect(targetsOf(plan, 'last')).toEqual(['shop/conf', 'shop/check', 'blog/check']);
    expect(await listOf(files)).toMatchObject({
      'shop/conf': { name: '/etc/shop.conf', content: 'shop:0801', sls: 'site' },
      'blog/conf': { content: 'blog:8080' },
      'blog/check': { name: 'check' },
    });
    expect(plan.find(({ id }) => id === 'blog/check').args).toEqual({ name: 'check' });
  });

  test('come from the top file too, and an entry that is repeated counts once', async () => {
    const entry = "[{ state: site, as: a, with: { name: '{{host.name}}' } }]";
    const files = tree('', { 'top.yaml': `'*': ${entry}\n'web*': ${entry}` });
    const { compile } = await project(files);
    for (const host of ['web1', 'db1', 'web1'])
      expect((await compile(host)).list().flatMap(({ content }) => content ?? [])).toEqual([`${host}:8080`]);
  });

  test('an entry of the top file may read a var that only its own hosts have', async () => {
    const entry = "\n  - state: site\n    with:\n      name: '{{vars.port}}'\n";
    const own = await project(tree('', { 'top.yaml': `'web*':${entry}'db*': [nginx]` }));
    expect((await own.validate()).problems).toEqual([]);
    expect((await own.plan('db1')).map(({ id }) => id)).toEqual(['nginx']);
    for (const top of [`'*':${entry}`, "'web*': [nginx]\n{{#each vars.list}}\n{{/each}}"]) {
      const { compile } = await project(tree('', { 'top.yaml': top }));
      expect(described(await compile('db1'))).toContain('there is no variable');
    }
  });

  test('nest, and look outwards for a target', async () => {
    const plan = await planOf({
      'main.yaml':
        'include: [{ state: outer, as: a }, { state: outer, as: b }]\nkey: cmd.run\nall: { cmd.run: { require: [{ sls: b }, { sls: a/tls }] } }',
      'outer.yaml':
        'include: [{ state: inner, as: tls }]\ndir: cmd.run\nend: { cmd.run: { require: [{ sls: tls }] } }',
      'inner.yaml': 'key: { cmd.run: { require: [dir, key] } }',
    });
    expect(targetsOf(plan, 'b/tls/key').sort()).toEqual(['b/dir', 'key']);
    expect(targetsOf(plan, 'b/end')).toEqual(['b/tls/key']);
    expect(targetsOf(plan, 'all').sort()).toEqual(['a/tls/key', 'b/dir', 'b/end', 'b/tls/key']);
  });

  test('"use", "extend" and "exclude" look in the instance in which they are written', async () => {
    const plan = await planOf({
      'main.yaml': `include: [{ state: one, as: a, with: { dir: /a } }, { state: one, as: b, with: { dir: /b } }]
first: cmd.run
spare: cmd.run
extend: { a/second: { cmd.run: { require: [first] } } }`,
      'one.yaml': `params: { dir: }
---
first: { cmd.run: { cwd: '{{params.dir}}' } }
second: { cmd.run: { use: [first], require: [third] } }
third: cmd.run
spare: cmd.run
exclude: [{ id: spare }]
extend: { third: { cmd.run: { cwd: '{{params.dir}}/3' } } }`,
    });
    const folders = Object.fromEntries(plan.map(({ id, args }) => [id, args.cwd]));
    expect(folders).toMatchObject({ 'a/second': '/a', 'b/second': '/b', 'b/third': '/b/3' });
    expect(Object.keys(folders).filter((id) => id.endsWith('spare'))).toEqual(['spare']);
    expect(targetsOf(plan, 'a/second').sort()).toEqual(['a/third', 'first']);
  });

  test('Jinja sees the parameters, in a source and in an .sls state', async () => {
    const steps = await listOf(
      {
        'main.yaml': 'include: [{ state: j, as: a, with: { n: 2 } }]',
        'j.sls':
          'params:\n  n:\n---\n/f{{ params.n }}:\n  file.managed: [source: salt://t.j2, template: jinja]',
        't.j2': '{{ params.n + 1 }} {{ vars.port }} {{ host.name }} {{ inventory.groups.prod[0] }}',
      },
      { registry },
    );
    expect(steps['a//f2']).toMatchObject({ name: '/f2', content: '3 80 web1 db1' });
  });

  test('a Salt template whose own variable "host" is optional keeps its meaning', async () => {
    const steps = await listOf(
      {
        'main.yaml': '/f: { file.managed: { source: t.j2, template: jinja } }',
        't.j2': "{{ host | default('localhost') }}",
      },
      { registry },
    );
    expect(steps['/f'].content).toBe('localhost');
  });
});

describe('outputs', () => {
  const files = (template, source = 't.hbs') => ({
    'main.yaml': `token: cmd.read\ninclude: [{ state: app, as: a, with: { given: '{{output "token"}}' } }]`,
    'app.yaml': `params: { given: }\n---\ntoken: cmd.read\n/f: { file.managed: { source: ${source} } }`,
    't.hbs': template,
  });

  test.each([
    ['{{output "token"}}', 't.hbs', ['a/token']],
    ['{{params.given}}', 't.hbs', ['token']],
    ['{{params.given.user}}', 't.hbs', ['token']],
    ['{{#each inventory.hosts}}{{params.given}}{{/each}}', 't.hbs', ['token']],
    ['{{ params.given }}', 't.hbs, template: jinja', ['token']],
    ['plain', 't.hbs', []],
  ])('%s in %s requires %j', async (template, source, required) => {
    expect(targetsOf(await planOf(files(template, source), { registry }), 'a//f')).toEqual(required);
  });
});

describe('mistakes', () => {
  test.each([
    ['{ state: site, as: a }', 'the state "site" needs the parameter "name"'],
    ['site', 'the state "site" needs the parameter "name"'],
    [
      '{ state: site, as: a, with: { name: a, prot: 1 } }',
      'the state "site" has no parameter "prot". Did you mean "port"?',
    ],
    ['{ state: nginx, with: { port: 1 } }', 'the state "nginx" has no parameter "port". Declare it'],
    ['{ state: site, as: a, name: a }', 'an entry takes "state", "as" and "with", not "name"'],
    ['{ state: site, as: a/b }', '"as" must be a name'],
    ['{ as: a }', 'this entry needs "state"'],
    ['{ state: site, as: a, with: [a] }', '"with" must be a map'],
    [
      '{ state: site, as: blog, with: { name: other } }',
      'there is already an instance "blog", at states/main.yaml:3',
    ],
  ])('%s is refused at its line, before connecting', async (entry, message) => {
    const { precheck } = await project(tree(`${TWO}  - ${entry}`));
    const { problems } = await precheck();
    expect(problems).toHaveLength(1);
    expect(described({ problems })).toContain(`states/main.yaml:4: ${message}`);
  });

  test('lines below the header keep their numbers', async () => {
    const files = tree(TWO, { 'site.yaml': SITE.replace('params.name', 'params.nmae') });
    expect(await problemsOf(files)).toContain(
      'site.yaml:8: there is no variable "params.nmae". Did you mean "name"?',
    );
  });

  test('a circle shows its members', async () => {
    const files = {
      'main.yaml': 'include: [{ state: a, as: x }]',
      'a.yaml': 'include: [{ state: b, as: y }]',
      'b.yaml': '\ninclude: [{ state: a, as: z }]',
    };
    expect(await problemsOf(files)).toContain('a -> b (at states/a.yaml:1) -> a (at states/b.yaml:2)');
  });

  const levels = (count, entries) =>
    Object.fromEntries(
      Array.from({ length: count + 1 }, (_, level) => [
        level === 0 ? 'main.yaml' : `s${level}.yaml`,
        `params: { v: x }\n---\ninclude: [${level < count ? entries(`s${level + 1}`) : ''}]`,
      ]),
    );
  test.each([
    [21, (state) => `{ state: ${state}, as: a }`, 'nested more than 20 deep'],
    [19, (state) => `{ state: ${state}, as: a }, { state: ${state}, as: b }`, 'more than 5,000 instances'],
    [
      19,
      (state) => `{ state: ${state}, as: a, with: { v: '${'{{params.v}}'.repeat(3)}' } }`,
      'parameters come to more than 16 MiB',
    ],
  ])('%i levels exceed a limit: %#', async (count, entries, message) => {
    expect(await problemsOf(levels(count, entries))).toContain(message);
  });

  test.each([
    ['- hosts: all\n  tasks:\n    - debug: msg="{{ a | upper }}"', 'this is an Ansible playbook'],
    ['---\n- name: Install\n  apt: { name: git }', 'main.yaml:2: this is an Ansible task list'],
    ['{{> site}}', 'give a state a "params:" header'],
    ['params:\n  name:\nx: { cmd.run: { name: "{{params.name}}" } }', 'then a line "---"'],
    ['params: [name]\n---\nx: cmd.run', '"params" must be a map'],
    ['params:\nname:\n---\nx: cmd.run', 'a header holds only "params"'],
    ['include: [a]\nparams: { a: }\n---\nx: cmd.run', 'main.yaml:1: only "#" comments may stand before'],
    ['x: file.fetch', '"file.fetch". To copy files from hosts, run "tssh fetch".'],
    ['x: file.patch_', '"file.patch_". '],
  ])('%j', async (text, message) => {
    const problems = await problemsOf(text, { registry });
    expect(problems).toContain(message);
    expect(problems).not.toContain('Did you mean "file.touch"');
  });
});

test.each([
  '---\nparams: cmd.run\n',
  'params: cmd.run\n---\n',
  'params:\n  cmd.run: { name: a }\n---\n# the end\n',
  'params:\n  pkg: [installed]\n---\n',
  'params:\n{{#if host}}\n  cmd.run: {}\n{{/if}}\n---\n',
])('%j has a step "params", and no header', async (text) => {
  expect(await idsOf(text)).toEqual(['params']);
});

describe('without facts', () => {
  test('a state that no host gets is validated with its required parameters unknown', async () => {
    expect((await (await project(tree(''))).validate()).problems).toEqual([]);
    const broken = tree('', { 'site.yaml': SITE.replace('require:', 'reqiure:') });
    expect(described(await (await project(broken)).validate())).toContain(
      'site.yaml:10: cmd.run has no argument',
    );
  });

  test('an entry of the top file is checked even if no host matches it', async () => {
    const files = tree('', { 'top.yaml': "'mail*': [{ state: site, as: a }]" });
    expect(described(await (await project(files)).validate())).toContain(
      'top.yaml:1: the state "site" needs',
    );
  });

  test('facts in a name or a parameter cause no false alarm', async () => {
    const { validate } = await project({
      'main.yaml': `include:
  - { state: one, as: '{{facts.os}}', with: { list: ['x{{facts.os}}'] } }
  - { state: one, as: '{{facts.kernel}}', with: '{{facts.ipv4}}' }
last: { cmd.run: { require: [{ sls: Debian }, Linux/a] } }`,
      'one.yaml': "params: { list: }\n---\na: { file.managed: { source: '{{upper (join params.list)}}' } }",
    });
    expect((await validate()).problems).toEqual([]);
  });
});
