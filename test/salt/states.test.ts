import { describe, expect, test } from 'vitest';
import { asFile, compiled, described, FACTS, idsOf, refusalOf, rendered, saltTree, stepsOf } from './tree.js';

describe('declarations', () => {
  test('every form, with the values that Salt gives', async () => {
    const steps = await stepsOf(`
vim: pkg.installed
/a:
  file:
    - managed
    - mode: 0644
    - makedirs: yes
    - user:
tools:
  pkg.installed:
    - names: [git, git, { curl: [version: '7*'] }]
`);
    expect(steps.map((step) => [step.function, step.name, step.args])).toEqual([
      ['pkg.installed', 'vim', {}],
      ['file.managed', '/a', { mode: 644, makedirs: true, user: null }],
      ['pkg.installed', 'git', { name: 'git' }],
      ['pkg.installed', 'curl', { name: 'curl', version: '7*' }],
    ]);
  });

  test('includes come first and may be relative, and an .sls goes before data of the same name', async () => {
    const files = {
      'main.sls': 'm: test.nop\ninclude: [app.sub.one]',
      'app/sub/one.sls': 'include: [.two, ..conf, native]\none: test.nop',
      'app/sub/two/init.sls': '{{ sls }}|{{ slspath }}|{{ tpldir }}|{{ tplfile }}: test.nop',
      'app/conf.sls': 'conf: test.nop',
      'app/conf.yaml': 'just: data',
      'native.yaml': '"{{host.name}}": test.nop',
    };
    expect(await idsOf(files)).toBe(
      'app.sub.two|app/sub/two|app/sub/two|app/sub/two/init.sls conf web1 one m',
    );
  });

  test('extend finds a step by its name too, and exclude takes ids and states', async () => {
    const steps = await stepsOf({
      'main.sls':
        'include: [a, b.x]\nexclude: [id: gone, sls: "b.*"]\nextend:\n  nginx:\n    service: [dead]',
      'a.sls': 'web: { service.running: [name: nginx] }\ngone: test.nop',
      'b/x.sls': 'include: [c]\nx: test.nop',
      'c.sls': 'kept: test.nop',
    });
    expect(steps.map((step) => `${step.id} ${step.function}`)).toEqual(['web service.dead', 'kept test.nop']);
  });

  test('use lends the arguments that a step lacks, but no requisites', async () => {
    const steps = await stepsOf(`
first: test.nop
/a: { file.managed: [mode: 600, user: app, require: [first], use_in: [file: /c]] }
/b: { file.managed: [mode: 644, use: [file: /a]] }
/c: file.managed
`);
    expect(steps[2].args).toEqual({ mode: 644, user: 'app', use: [{ file: '/a' }] });
    expect(steps[3].args).toEqual({ mode: 600, user: 'app' });
  });

  test('a first line chooses the renderers', async () => {
    expect(await idsOf('#!yaml\n"{{ x }}": test.nop')).toBe('{{ x }}');
    expect(await idsOf('#!jinja|json\n{"{{ 1 + 1 }}": "test.nop"}')).toBe('2');
    expect(await refusalOf('#!py\ndef run(): pass')).toContain(
      'main.sls:1: the renderer "py" is not supported',
    );
  });
});

describe('arguments that the function lacks', () => {
  test('one that Salt ignores is a warning, and one that it acts on is an error', async () => {
    const ignored = await compiled('/a:\n  file.managed:\n    - chmod: 644\n    - reload_modules: true');
    expect(ignored.ok).toBe(true);
    expect(ignored.warnings.map(({ at }) => at.line)).toEqual([3, 4]);
    expect(ignored.warnings[0].message).toContain('"chmod"');
    expect(await refusalOf('/a:\n  file.managed:\n    - runas: app')).toContain(
      'main.sls:3: the argument "runas"',
    );
    expect(await idsOf('/a: { file.managed: [runas: ~, saltenv: base] }')).toBe('/a');
  });

  test('in a native state it stays an error', async () => {
    expect(await refusalOf({ 'main.yaml': '/a: { file.managed: { chmod: 644 } }' })).toContain(
      'no argument "chmod"',
    );
  });

  test('a repeated requisite keeps its last value, with a warning', async () => {
    const { plan, warnings } = await compiled(
      'a: test.nop\nb: test.nop\nc: { test.nop: [require: [a], require: [b]] }',
    );
    expect(plan[2].requisites.require).toEqual([plan[1].key]);
    expect(warnings).toHaveLength(1);
  });

  test('a missing target that Salt passes over is a warning, and any other an error', async () => {
    const { plan, warnings } = await compiled(
      '/a: { file.managed: [require_in: [absent, sls: absent], use: [absent], mode: 600] }',
    );
    expect([plan[0].args.mode, warnings.length]).toEqual([0o600, 3]);
    expect(await refusalOf('a: { test.nop: [require_in: [pkg: absent]] }')).toContain('matches no step');
  });

  test('a call or a template engine that tssh lacks is one error', async () => {
    for (const [text, message] of [
      ['a: { module.run: [name: zfs.mount, func: x] }', 'cannot call "zfs.mount"'],
      ['/a: { file.managed: [contents: x, template: mako] }', '"mako" is not supported'],
    ]) {
      expect((await compiled(text)).problems).toMatchObject([{ message: expect.stringContaining(message) }]);
    }
  });

  test('a guard may be a truth value or a call', async () => {
    const { plan } = await compiled(
      "a: { test.nop: [onlyif: {{ 1 > 2 }}, unless: [true, { fun: file.file_exists, path: /a b }, 'id x']] }",
    );
    expect(plan[0].guards).toMatchObject({
      onlyif: ['exit 1'],
      unless: ['exit 0', "test -f '/a b'", 'id x'],
    });
    expect(await refusalOf('a: { test.nop: [unless: [fun: mysql.db_exists]] }')).toContain(
      'cannot call mysql.db_exists',
    );
  });
});

describe('templates', () => {
  test('a file sees its context, its defaults and the further arguments of its step', async () => {
    const [step] = await stepsOf({
      't.jinja': '{{ name }} {{ mode }} {{ source }} {{ extra }} {{ conf }}',
      'main.sls': `
/f:
  file.managed:
    - source: [salt://absent, salt://t.jinja]
    - template: jinja
    - mode: 644
    - extra: [1.0]
    - defaults: { conf: { a: 1, b: 1 } }
    - context: {{ {'conf': {'b': 2, 80: 'x ' * 50}} | yaml }}
`,
    });
    expect(step.content).toBe(`/f 0644 salt://t.jinja [1.0] {'a': 1, 'b': 2, 80: '${'x '.repeat(50)}'}`);
  });

  test('a native state may use one, where vars are the pillar', async () => {
    const main = '/f: { file.managed: { source: t.j2, template: jinja, context: { x: no } } }';
    expect((await stepsOf({ 'main.yaml': main, 't.j2': '{{ pillar.port }} {{ x }}\n' }))[0].content).toBe(
      '80 False\n',
    );
  });

  test('the last line end stays, and a first line sets white-space options', async () => {
    expect(await rendered('{% if true -%}\na\n{%- endif -%}\n')).toBe('a\n');
    expect(await rendered('#jinja2: {"trim_blocks": true}\n{% if true %}\na\n{% endif %}\nb')).toBe('a\nb');
  });

  test("an import has its own tpldir, or with context its importer's", async () => {
    const files = {
      'main.sls': 'include: [app.x]',
      'app/x.sls':
        '{% from "../lib/m.jinja" import here %}{% from "lib/m.jinja" import here as there with context %}{{ here }} {{ there }}: test.nop',
      'lib/m.jinja': '{% import_yaml "./d.yaml" as d %}{% set here = tpldir ~ d.n ~ grains.os %}',
      'lib/d.yaml': 'n: 0644',
    };
    expect(await idsOf(files)).toBe('lib644Debian app644Debian');
  });

  test("one host's changes to shared data never reach another", async () => {
    const { compile } = await saltTree({
      'main.sls':
        '{% import_yaml "d.yaml" as d %}{% do d.l.append(grains.id) %}{% do pillar.l.append(1) %}"{{ d.l }}{{ pillar.l }}": test.nop',
      'd.yaml': 'l: []',
      'pillar/top.sls': "base: { '*': [p] }",
      'pillar/p.sls': 'l: []',
    });
    for (const host of ['web1', 'web2'])
      expect((await compile(host, FACTS)).plan[0].id).toBe(`['${host}'][1]`);
  });

  test('an error names file, line and the chain of imports', async () => {
    const refusal = await refusalOf({
      'main.sls': '\n{% import "m.jinja" as m %}',
      'm.jinja': '\n\n{{ grains.os_famly }}',
    });
    expect(refusal).toMatch(
      /^states\/m.jinja:3: .*Did you mean "os_family"\?\n.*imported from states\/main.sls:2/,
    );
    expect(await refusalOf(asFile('{% include "../hosts.yaml" %}'))).toContain('t.jinja:1:');
  });

  test('a YAML error names the line as written, and shows what it rendered to', async () => {
    const refusal = await refusalOf(
      '{% for x in [1, 2] %}\n{{ x }}:\n  cmd.run:\n    - name: {{ "a: b" * x }}\n{% endfor %}',
    );
    expect(refusal).toMatch(/main.sls:4: .*\n +It renders to: - name: a: b/);
  });

  test('what is wrong without facts is found without them', async () => {
    const problemsOf = async (text) => described(await (await saltTree(text)).precheck());
    expect(await problemsOf('{{ grains.os }}\n{% if %}')).toContain('main.sls:2:');
    expect(await problemsOf('{{ pillar.port }}: cmd.rnu')).toContain('cmd.run');
    expect(await problemsOf("{% if salt['cmd.run']('id') %}a: cmd.rnu{% endif %}")).toBe('');
  });

  test('a refused tree still lists its steps and contents', async () => {
    const result = await compiled({
      ...asFile('{{ 1 }}'),
      'top.sls': "base: { '*': [main, b] }",
      'b.sls': 'x: mysql_user.present',
    });
    expect(result.ok).toBe(false);
    expect(result.list().map((step) => [step.function, step.content])).toEqual([
      ['file.managed', '1'],
      ['mysql_user.present', undefined],
    ]);
  });
});

test('a module.run whose id differs between hosts is judged for each of them', async () => {
  const main =
    "{{ 'zfs.mount' if grains.id == 'db1' else 'pkg.refresh_db' }}:\n  module.run:\n    - order: 1\n";
  const tree = await saltTree(main);
  for (const host of ['web1', 'web2', 'web1', 'web2']) expect(described(await tree.compile(host))).toBe('');
  expect(described(await tree.compile('db1'))).toContain('module.run cannot call "zfs.mount"');
});
