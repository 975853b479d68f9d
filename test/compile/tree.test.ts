import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { described, idsOf, planOf, project } from './project.js';

describe('the top file', () => {
  const files = { 'a.yaml': 'a: cmd.run', 'b.yml': 'b: cmd.run', 'c/init.json': '{"c": {"cmd.run": {}}}' };

  test('gives each host its states once, in written order', async () => {
    const top = "'*': [b]\n'@prod': [c, b]\n{{#if vars.port}}\n'*,!db1': a\n{{/if}}\n'none*': [a]";
    const { plan } = await project({ ...files, 'top.yaml': top });
    expect((await plan('web1')).map(({ sls }) => sls)).toEqual(['b', 'a']);
    expect((await plan('db1')).map(({ sls }) => sls)).toEqual(['b', 'c']);
  });

  test('leaves a host that it does not name with no steps', async () => {
    expect(await planOf({ ...files, 'top.yaml': 'db1: [a]' })).toEqual([]);
  });

  test('is needed only without --state', async () => {
    await expect(planOf({ ...files, 'top.yaml': undefined })).rejects.toThrow(
      'there is no top.yaml or top.sls in states',
    );
    expect(await idsOf({ ...files, 'top.yaml': undefined }, { states: ['c', 'a'] })).toEqual(['c', 'a']);
  });
});

test('includes come first, depth first and once, and may loop', async () => {
  const ids = await idsOf({
    'main.yaml': 'main: cmd.run\ninclude: [web, base]',
    'web/init.yaml': 'include: [.tls, main]\nweb: cmd.run',
    'web/tls.yaml': 'include: [..base, .certs]\ntls: cmd.run',
    'web/certs.yaml': 'certs: cmd.run',
    'base.yaml': 'base: cmd.run',
  });
  expect(ids).toEqual(['base', 'certs', 'tls', 'web', 'main']);
});

test('the first root wins', async () => {
  const files = {
    'main/init.yaml': 'include: [x]\nfirst: cmd.run',
    '../more/main.yaml': 'second: cmd.run',
    '../more/x.yaml': 'x: cmd.run',
  };
  expect(await idsOf(files, { stateRoots: ['states', 'more'] })).toEqual(['x', 'first']);
});

test('every form of a declaration is read', async () => {
  const plan = await planOf(`
a: pkg.installed
b: { pkg.installed: }
c: { pkg.installed: [{ version: 1.10 }, { name: x }] }
d: { pkg: [installed, { version: 2 }], service.running: { enable: no } }
e: { pkg: installed }
`);
  expect(plan.map((step) => [step.id, step.function, step.args])).toEqual([
    ['a', 'pkg.installed', { name: 'a' }],
    ['b', 'pkg.installed', { name: 'b' }],
    ['c', 'pkg.installed', { name: 'x', version: '1.10' }],
    ['d', 'pkg.installed', { name: 'd', version: '2' }],
    ['d', 'service.running', { name: 'd', enable: false }],
    ['e', 'pkg.installed', { name: 'e' }],
  ]);
});

test('names make a step each, with their own overrides', async () => {
  const plan = await planOf(
    'p:\n  pkg.installed:\n    version: 1\n    names: ["{{vars.list}}", a, { c: [{ version: 2 }] }]',
  );
  expect(plan.map(({ id, args }) => [id, args.name, args.version])).toEqual([
    ['p', 'a', '1'],
    ['p', 'b', '1'],
    ['p', 'c', '2'],
  ]);
});

test('extend appends requisites and replaces the rest', async () => {
  const plan = await planOf({
    'base.yaml':
      'a: cmd.run\nb: cmd.run\nf: { file.managed: { user: x, mode: 644, require: [a] } }\np: pkg.installed',
    'main/init.yaml':
      'include: [base]\nextend:\n  f: { file: [{ user: y }, { source: ./own }, { require: [b] }] }\n  p: pkg.removed',
    'main/own': '',
  });
  expect(plan[2]).toMatchObject({
    sls: 'base',
    args: { user: 'y', mode: '644', file: { path: 'states/main/own' } },
    requisites: { require: [plan[0].key, plan[1].key] },
  });
  expect(plan[3].function).toBe('pkg.removed');
});

test('guards, retry, failhard and timeout reach the step and not its function', async () => {
  const [a, b, c] = await planOf(`
a: { cmd.run: { unless: false, onlyif: [x, true], creates: /y, retry: true, failhard: yes, timeout: 2m } }
b: { cmd.run: { retry: { attempts: 5, splay: 1, until: false }, timeout: 3 } }
c: { cmd.run: { retry: false } }
`);
  expect(a.args).toEqual({ name: 'a' });
  expect(a.guards).toEqual({ unless: ['false'], onlyif: ['x', 'true'], creates: ['/y'], check_cmd: [] });
  expect([a.failhard, a.timeoutMs, b.failhard, b.timeoutMs]).toEqual([true, 120_000, false, 3000]);
  expect([a.retry, b.retry, c.retry]).toEqual([
    { attempts: 2, intervalMs: 30_000, splayMs: 0, until: true },
    { attempts: 5, intervalMs: 30_000, splayMs: 1000, until: false },
    undefined,
  ]);
});

test('files as people save them give the same plan', async () => {
  const clean = '{{#if vars.port}}\né:\n  file.managed:\n    contents: |\n      a\n      b\n{{/if}}\n';
  const saved = [
    clean,
    `\uFEFF---  \n${clean}`,
    clean.replaceAll('\n', '\r\n'),
    Buffer.from(`\uFEFF${clean}`, 'utf16le'),
  ];
  for (const text of saved)
    expect((await planOf({ 'main.yaml': text }))[0].args).toEqual({ name: 'é', contents: 'a\nb\n' });
  for (const text of ['', '# nothing\n', '---\n']) expect(await planOf(text)).toEqual([]);
});

describe('sources', () => {
  test('a template sees the host, the inventory and its context, and keeps its line ends', async () => {
    const { compile } = await project({
      'main.yaml': 'f: { file.managed: { source: "salt://t.hbs", mode: 0644, context: { v: 1.10 } } }',
      't.hbs':
        '{{v}} {{facts.os}} {{host.address}}\r\n{{#each inventory.hosts}}{{name}} {{/each}}{{json inventory.groups}}',
    });
    expect((await compile()).list()).toEqual([
      {
        ...{ id: 'f', function: 'file.managed', name: 'f', sls: 'main' },
        args: { source: 'salt://t.hbs', mode: '0644', context: { v: '1.10' } },
        content: '1.10 Debian web1\r\nweb1 db1 {"prod":["db1"]}',
      },
    ]);
  });

  test('the extension of a template is read in any case', async () => {
    const { compile } = await project({
      'main.yaml': 'f: { file.managed: { source: t.HBS } }',
      't.HBS': '{{host.name}}',
    });
    expect((await compile()).list()[0].content).toBe('web1');
  });

  test('a large file comes in pieces, and hosts share it', async () => {
    const big = Buffer.alloc(3_000_000, 'abc');
    const { plan } = await project({ 'main.yaml': 'f: { file.managed: { source: big } }', big });
    const { content } = (await plan('web1'))[0].args.file;
    const chunks = [];
    for await (const chunk of content.chunks()) chunks.push(chunk);
    expect(chunks.length).toBeGreaterThan(1);
    expect(Buffer.concat(chunks).equals(big)).toBe(true);
    expect(await content.sha256()).toBe(createHash('sha256').update(big).digest('hex'));
    expect((await plan('db1'))[0].args.file.content).toBe(content);
  });
});

describe('refuses', () => {
  const others = { 'base.yaml': '\nshared: cmd.run', 'bad.hbs': '\n{{vars.prot}}' };
  test.each([
    [
      'a:\n  file.managed:\n    - onwer: x',
      'states/main.yaml:3: file.managed has no argument "onwer". Did you mean "user"?\n    3 |     - onwer: x',
    ],
    ['a: { cmd.run: { requier: b } }', 'Did you mean "require"?'],
    ['a: file.manged', 'Did you mean "file.managed"?'],
    ['a: { pkg: [] }', 'names no function'],
    [
      'a:\n  cmd.run:\n  cwd: /',
      'main.yaml:3: "cwd" is not a state function. If it is an argument, indent it',
    ],
    ['a:\nb: cmd.run', 'main.yaml:1: the id "a" must have a state function'],
    ['a: { cmd.run: [ls] }', 'is written as "key: value"'],
    ['- a', 'must be a map of ids'],
    ['a: { service.running: { enable: maybe } }', 'must be true or false'],
    ['a: { file.managed: { source: x, contents: y } }', 'takes source or contents'],
    ['include: [bsae]', 'Did you mean "base"?'],
    ['include: [base.yaml]', 'Did you mean "base"?'],
    ['include: [../hosts]', 'inside the states folder'],
    ['include: [..hosts]', 'inside the states folder'],
    [
      'include: [base]\nshared: cmd.run',
      'main.yaml:2: the id "shared" is a duplicate: it is already declared at states/base.yaml:2',
    ],
    ['include: [base]\nextend: { shraed: cmd.run }', 'Did you mean "shared"?'],
    ['a: { file.managed: { source: ../hosts.yaml } }', 'outside the states folder'],
    ['a: { file.managed: { source: "salt://x/../../hosts.yaml" } }', 'outside the states folder'],
    ['a: { file.managed: { source: bad } }', 'nearest "bad.hbs"'],
    [
      'a: { file.managed: { source: bad.hbs } }',
      'states/bad.hbs:2: there is no variable "vars.prot". Did you mean "port"?',
    ],
    ['a: { file.managed: { source: bad.hbs, template: mako } }', '"mako" is not supported'],
    ['a: { cmd.run: { revert_unless_reachable: 60s } }', 'goes on a step that changes a file'],
    ['a: { cmd.run: { unless: } }', '"unless" is empty'],
    ['a: { cmd.run: { timeout: soon } }', 'must be a duration'],
    ['a: { cmd.run: { order: lats } }', 'Did you mean "last"?'],
    ['a: { cmd.run: { retry: { atempts: 2 } } }', 'Did you mean "attempts"?'],
  ])('%j', async (text, message) => {
    await expect(planOf({ ...others, 'main.yaml': text })).rejects.toThrow(message);
  });

  test('a function that the platform lacks', async () => {
    const { plan } = await project('a: cmd.run');
    await expect(plan('web1', { kernel: 'Windows' })).rejects.toThrow('does not work on a windows host');
  });

  test('too many steps', async () => {
    const names = Array.from({ length: 20_001 }, (_, index) => `p${index}`);
    await expect(planOf(`a: { pkg.installed: { names: [${names.join()}] } }`)).rejects.toThrow(
      '20,000 steps',
    );
  }, 60_000);

  test('all mistakes together, and still lists every step', async () => {
    const { compile } = await project(
      'a: git.latest\nb: { cmd.run: { cdw: / } }\nc: { file.managed: { source: x } }',
    );
    const compiled = await compile();
    expect(
      compiled.problems.map(({ at }) => at.line),
      described(compiled),
    ).toEqual([1, 2, 3]);
    expect(compiled.list().map(({ id }) => id)).toEqual(['a', 'b', 'c']);
  });
});
