import { describe, expect, test } from 'vitest';
import { DEBIAN, described, project } from './project.js';

const on = (os, then, otherwise = '') =>
  `{{#if (eq facts.os "${os}")}}\n${then}\n{{else}}\n${otherwise}\n{{/if}}\n`;
const USES_FACTS = `${on('Debian', 'p: pkg.installed')}${on('Alpine', 'p: pkg.installed')}/etc/{{facts.os}}: { file.managed: { mode: "{{facts.uid}}" } }\n`;
const MANY_BRANCHES = Array.from({ length: 12 }, (_, index) => on(`os${index}`, `b${index}: cmd.run`)).join(
  '',
);
const OTHERS = {
  'good.hbs': '{{os}} {{#each facts.ipv4}}{{this}}{{/each}}',
  'bad.hbs': '{{facts.os}} {{vars.prot}}',
};

describe('precheck', () => {
  const precheck = async (text) => (await project({ ...OTHERS, 'main.yaml': text })).precheck();

  test('says whether facts are needed', async () => {
    expect(await precheck('a: { cmd.run: { cwd: "/{{vars.port}}" } }')).toEqual({
      problems: [],
      needsFacts: false,
      mayWait: false,
    });
    expect(await precheck(USES_FACTS)).toEqual({ problems: [], needsFacts: true, mayWait: false });
  });

  test.each([
    ['a: cmd.rnu', 'Did you mean "cmd.run"?'],
    ['a: { cmd.run: { name: "{{facts.os}}", cdw: / } }', 'Did you mean "cwd"?'],
    ['"{{facts.os}}": { service.running: { enable: maybe } }', 'true or false'],
    ['a: { cmd.run: { name: "{{vars.prot}}" } }', 'Did you mean "port"?'],
    ['a: { cmd.run: { name: "{{facts.os_famliy}}" } }', 'Did you mean "os_family"?'],
    ['a: { file.managed: { source: absent, user: "{{facts.username}}" } }', 'no source "absent"'],
    ['/{{facts.os}}/x: { file.managed: { source: bad.hbs } }', 'Did you mean "port"?'],
    ['include: [absent]', 'there is no state "absent"'],
    ['a: { cmd.run: { require: { file: /var/x } } }', 'matches no step'],
    [`${MANY_BRANCHES}a: { cmd.run: { require: absent } }`, 'matches no step'],
    ['a: { cmd.run: { require: b } }\nb: { cmd.run: { require: a } }', 'cycle'],
  ])('finds %j in a tree that uses facts', async (text, message) => {
    const found = await precheck(USES_FACTS + text);
    expect(described(found)).toContain(message);
    expect(found.problems).toHaveLength(1);
  });

  test('finds a YAML error in a tree that uses facts', async () => {
    expect(described(await precheck(`${on('Debian', 'p: pkg.installed')}a:\n\tcmd.run:`))).toMatch(
      /main.yaml:7: .*tab/,
    );
  });

  test.each([
    on('Alpine', 'a: cmd.rnu'),
    on('Alpine', '', 'a: { cmd.run: { name: "{{vars.absent}}" } }'),
    `${USES_FACTS}a: { cmd.run: { require: [p, { file: /etc/Debian }] } }`,
    `${on('Alpine', '', on('Debian', 'p: cmd.run'))}a: { cmd.run: { require: p } }`,
    `${MANY_BRANCHES}${on('Alpine', '', on('Debian', 'p: cmd.run'))}a: { cmd.run: { require: p } }`,
    'include: ["os.{{lower facts.os}}"]\na: { cmd.run: { require: from_there } }\nextend: { other: cmd.run }',
    'a: { service.running: { enable: "{{gt facts.num_cpus 1}}", timeout: "{{facts.num_cpus}}s" } }',
    'a: { file.managed: { source: "files/{{facts.os}}" } }',
    'a: { file.managed: { source: good.hbs, context: { os: "{{facts.os}}" } } }',
    'a: { pkg.installed: { names: "{{lookup vars facts.os}}" } }\nb: { cmd.run: { require: { pkg: vim } } }',
    'a: { pkg.installed: "{{lookup vars facts.os}}" }\nb: "{{lookup vars facts.os}}"',
    '{{#each facts.ipv4}}\n{{this}}: cmd.run\n{{/each}}\n{{facts.os}}: cmd.run\n{{facts.id}}: cmd.run',
    '{{#with (lookup vars facts.os)}}\n{{host}}: { cmd.run: { cwd: "{{dir}}" } }\n{{/with}}',
    'a:\n  pkg.{{facts.os}}:',
  ])('leaves %j to the facts', async (text) => {
    expect(await precheck(text)).toEqual({ problems: [], needsFacts: true, mayWait: false });
  });

  test('and compile finds what only some facts bring out', async () => {
    const { compile } = await project(on('Alpine', 'a: cmd.rnu'));
    expect((await compile()).ok).toBe(true);
    expect(described(await compile('web1', { os: 'Alpine' }))).toContain('main.yaml:2:');
    expect(described(await compile('web1', {}))).toContain('"facts.os"');
  });
});

describe('validate', () => {
  const validate = async (files) => (await project({ 'main.yaml': '', ...files })).validate();

  test.each([
    [{ 'main.yaml': on('A', '', on('B', on('C', '', 'a: cmd.rnu'))) }, 'cmd.rnu'],
    [{ 'main.yaml': on('A', 'a: { file.managed: { source: absent } }') }, 'no source'],
    [{ 'main.yaml': on('A', 'a: { cmd.run: { cwd: "{{vars.prot}}" } }') }, 'vars.prot'],
    [{ 'main.yaml': 'a: { cmd.run: { cwd: "{{vars.port}}" } }' }, 'vars.port'],
    [{ 'top.yaml': "'none*': [absent]" }, 'no state "absent"'],
    [{ 'top.yaml': "'@prdo': [main]" }, 'Did you mean "prod"?'],
    [{ 'stray.yaml': '{{#if vars.x}}\na:\n  cmd.run:\n    cdw: {{vars.y}}\n{{/if}}' }, 'stray.yaml:4:'],
    [{ 'stray.yaml': 'a:\n  cmd.run:\n    - cwd: /\n     - name: x' }, 'stray.yaml:4:'],
  ])('finds %j', async (files, message) => {
    expect(described(await validate(files))).toContain(message);
  });

  test('with named states, leaves alone the files that they do not reach', async () => {
    const files = { 'main.yaml': 'a: cmd.run', 'other.yaml': 'b: cmd.rnu', 'top.yaml': "'*': [other]" };
    const naming = async (name) => (await project(files, { states: [name] })).validate();
    expect(await naming('main')).toMatchObject({ problems: [], files: 1, needsFacts: false, mayWait: [] });
    expect(described(await naming('other'))).toContain('other.yaml:1:');
  });

  test('on one line of Jinja, a refused source is certain and its refused neighbour is not', async () => {
    const inOneBranch = (args) => ({
      'main.yaml': on('A', 'include: [salted]'),
      'salted.sls': `{% set unused = 1 %}\na: { file.managed: [${args}] }\n`,
      present: 'text',
    });
    expect(described(await validate(inOneBranch('source: absent')))).toContain('no source "absent"');

    const files = inOneBranch('source: present, user: refused');
    const { validate: validateAll, compile } = await project(files);
    expect(described(await validateAll())).toBe('');
    expect(described(await compile('web1', { ...DEBIAN, os: 'A' }))).toContain('this user is refused');
  });

  test('raises no false alarm', async () => {
    const result = await validate({
      'main.yaml': `${USES_FACTS}${on('A', 'a: { cmd.run: { cwd: "{{vars.port}}", require: p } }')}f: { file.managed: { source: used.yaml } }`,
      'stray.yaml': 's: { file.managed: { source: data.yaml, user: "{{vars.any}}", require: elsewhere } }',
      'used.yaml': 'x:\n  file.managed: 3',
      'data.yaml': 'include: [1]',
      'unused.json': '{"a": "{{ .Values.x }}"}',
    });
    expect(result).toMatchObject({ problems: [], files: 5, needsFacts: true, mayWait: [] });
  });
});
