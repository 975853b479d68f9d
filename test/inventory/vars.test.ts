import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { namesMatching, routeOf, selectHosts } from '../../src/inventory/index.js';
import { openFiles } from './open-files.js';

const open = (text: string, options?) => openFiles({ 'hosts.yaml': text }, options);
const withVars = (lines: string[]) =>
  open(`hosts:\n  a:\n    vars:\n${lines.map((line) => `      ${line}\n`).join('')}`);

test('templates see the final vars, lists grow level by level, and each says where it came from', async () => {
  const { describe } = await open(
    `defaults:
  vars:
    fqdn: !template '{{host.name}}.{{vars.domain}}'
    packages: [git]
    app: { port: 80, url: !template 'http://{{vars.fqdn}}:{{vars.app.port}}', same: !template '{{vars.packages}}' }
groups:
  web: { hosts: [a], vars: { packages: !append [nginx], app: { port: 81 } } }
hosts:
  a: { vars: { packages: !append [!template '{{host.name}}-tools'], new: !append [1] } }
  b:
`,
    { vars: ['domain=test'] },
  );
  const packages = ['git', 'nginx', 'a-tools'];
  const app = { port: 81, url: 'http://a.test:81', same: packages };
  expect(describe('a').vars).toEqual({ fqdn: 'a.test', domain: 'test', packages, app, new: [1] });
  expect(describe('b').vars).toMatchObject({ fqdn: 'b.test', packages: ['git'] });
  expect(describe('a').sources).toMatchObject({
    'vars.fqdn': { level: 'defaults', line: 3, template: true },
    'vars.packages': { level: 'host', line: 9, appendedTo: { group: 'web', appendedTo: { line: 4 } } },
  });
});

test('a var that is made from a secret fetches it only when it is read', async () => {
  const { describe, valueOf, root, secrets } = await withVars([
    'password: !command touch ran; echo hunter22',
    "url: !template 'db://u:{{vars.password}}@h'",
  ]);
  expect(describe('a').vars.url).toBe('********');
  expect(existsSync(join(root, 'ran'))).toBe(false);
  expect(valueOf('a', 'url')).toBe('db://u:hunter22@h');
  expect(secrets.mask('db://u:hunter22@h')).not.toContain('hunter22');
});

test('a circle that passes a secret is found when the var is read', async () => {
  const { valueOf } = await withVars([
    's: !command echo hunter22',
    "x: !template '{{vars.s}}{{vars.y}}'",
    "y: !template '{{vars.x}}'",
  ]);
  expect(() => valueOf('a', 'x')).toThrow('"x" is made from itself');
});

test('a missing name fails only where the var is used', async () => {
  const { valueOf } = await withVars(['domain: x', "fqdn: !template '{{vars.domian}}'"]);
  expect(valueOf('a', 'domain')).toBe('x');
  expect(() => valueOf('a', 'fqdn')).toThrow(/hosts.yaml:5: for a, .*Did you mean "domain"/);
});

const chain = (count, line) => Array.from({ length: count }, (_, n) => line(n));

test.each([
  [
    ["x: !template '{{vars.y}}!'", "y: !template '{{vars.z}}'", "z: !template '{{vars.x}}'"],
    'x -> y -> z -> x',
  ],
  [["m: { k: !template '{{vars.m}}' }"], 'm.k -> m.k'],
  [[...chain(60, (n) => `v${n}: !template '{{vars.v${n + 1}}}'`), 'v60: 1'], 'limit of 50 levels'],
  [
    [...chain(40, (n) => `v${n}: !template '{{vars.v${n + 1}}}{{vars.v${n + 1}}}'`), 'v40: x'],
    'limit of 1 MiB',
  ],
  [
    [...chain(40, (n) => `v${n}: [&a${n} !template '{{vars.v${n + 1}}}', *a${n}]`), 'v40: x'],
    'limit of 1 MiB',
  ],
  [["x: !template '{{#if vars.y}}'"], 'hosts.yaml:4'],
  [['x: !template [a]'], 'needs text in quotes'],
  [['x: !append htop'], 'needs a list'],
  [['x: !apend [a]'], 'Did you mean "!append"'],
])('vars %#: %j are refused', async (lines, words) => {
  await expect(withVars(lines)).rejects.toThrow(words);
});

test.each([
  [
    'defaults: { vars: { x: 1 } }\nhosts: { a: { vars: { x: !append [2] } } }',
    'for a the "x" of the level below is not a list',
  ],
  ['hosts:\n  a:\n    vars:\n      x: {{vars.y}}', "write !template '{{...}}'"],
  ['groups: { a: { children: [b] }, b: }', "as in hosts: ['@web', '@db']"],
  ["hosts: { a: { user: !template 'x' } }", 'can only mark the value of a var'],
  ["groups: { a: { hosts: ['@b'] }, b: { hosts: ['@c'] }, c: { hosts: ['@b'] } }", 'circle: @b -> @c -> @b'],
  [
    `groups:\n${chain(5000, (n) => `  g${n}: { hosts: ['@g${n + 1}'] }\n`).join('')}  g5000:`,
    'limit of 100 levels',
  ],
  [
    `groups:\n  g0:\n${chain(200, (n) => `  g${n + 1}: { hosts: ['@g${n}'] }\n`).join('')}`,
    'limit of 100 levels',
  ],
  ['groups: { a: { hosts: [b] }, b: }', "write '@b'"],
])('inventory %# is refused', async (text, words) => {
  await expect(open(text)).rejects.toThrow(words);
});

test("groups nest, and the inner group's vars win wherever it is written", async () => {
  const { inventory, describe } = await open(`groups:
  web: { hosts: ['web*'], port: 2, vars: { tier: web } }
  prod: { hosts: ['@web', '@db', '!@canary'], port: 1, vars: { tier: prod, env: prod } }
  everything: { hosts: ['@prod'], vars: { env: any } }
hosts: { web1: , web2: { groups: [canary] }, db1: { groups: [db] } }`);
  expect(inventory.groups.get('everything')).toEqual(['web1', 'db1']);
  expect(describe('web1')).toMatchObject({
    groups: ['everything', 'prod', 'web'],
    port: 2,
    vars: { tier: 'web', env: 'prod' },
  });
  expect(describe('web2').vars).toEqual({ tier: 'web' });
});

test('targets select by vars', async () => {
  const { inventory, root } = await open(`hosts:
  a: { vars: { role: db-main, tags: [x, y], net: { cidr: 10.0.0.0/8 }, tls: yes } }
  b: { vars: { role: !template 'db-{{host.name}}', title: two words } }
  c:`);
  const select = (target) =>
    selectHosts(inventory, [target], root)
      .map(({ name }) => name)
      .join();
  const targets = [
    'vars.role=db*',
    '*,!vars.tags=y',
    'vars.net.cidr=10.*/8',
    '*,&vars.tls=true',
    'vars.title={two words,z}',
  ];
  expect(targets.map(select)).toEqual(['a,b', 'b,c', 'a', 'a', 'b']);
  expect(() => select('vars.role=web')).toThrow('no host matches');
  expect(() => select('facts.os_famly=Debian')).toThrow('Did you mean "os_family"');
  expect(namesMatching(inventory, 'facts.os=Debian')).toMatch('is about facts');
});

test('sudo_user turns sudo on, and --user leaves a jump host its own user', async () => {
  const { host } = await open(
    'defaults: { ssh_config: none, user: own, sudo_user: app }\nhosts: { a: { jump: b }, b: { sudo: false } }',
    { user: 'guest' },
  );
  expect([host('a').sudoUser, host('a').sudo, host('b').sudoUser, host('b').sudo]).toEqual([
    'app',
    true,
    undefined,
    false,
  ]);
  expect((await routeOf(host('a'))).login).toMatchObject({ user: 'guest', via: { user: 'own' } });
});

test('the habits of other tools get warnings', async () => {
  const { inventory, valueOf } = await openFiles({
    'hosts.yaml': "hosts: { a: { vars: { x: '{{host.name}}', docker: '{{.Name}}', meant: !!str '{{y}}' } } }",
    'group_vars/all.yml': 'x: 1',
    'old.ini': '[web]\nb',
  });
  expect(valueOf('a', 'x')).toBe('{{host.name}}');
  expect(inventory.warnings.map(({ message }) => message)).toEqual([
    expect.stringContaining('inventory/group_vars/ is not read'),
    expect.stringContaining('inventory/old.ini is not read'),
    expect.stringContaining('the var "x" stays text. Write !template'),
  ]);
});
