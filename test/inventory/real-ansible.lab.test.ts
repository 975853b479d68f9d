// Compares tssh with Ansible's own programs.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { scratchFolder } from '../input/scratch-folder.js';
import { generateAnsible } from './generate-ansible.js';
import { openFiles } from './open-files.js';

const SEEDS = Number(process.env.TSSH_ANSIBLE_SEEDS ?? 60);

/** Only YAML 1.1 allows these lines to begin in the column of their key, or before it. */
const UNINDENTED = `key: "first
second \\
third

fourth" # it's [
block: |
  "not a [quote
  kept: '
plain: it's 5" [wide
nested:
  list: [
  a, 'b ]
c', # ]
{ d: [1,
2] }
]
  items:
    - 'x
y'
    - name: {
      a: 1 }
      after: >
        "text
`;

function ansible(program: string, args: string[], cwd: string, env = {}) {
  return execFileSync(program, args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, LC_ALL: 'C.UTF-8', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: 1 << 26,
  }).toString();
}

test('generated inventories have the hosts, groups and vars of ansible-inventory --list', async () => {
  const { root, inventory, describe } = await openFiles({
    ...Object.assign({}, ...Array.from({ length: SEEDS }, (_, seed) => generateAnsible(seed))),
    everyone: '[all:vars]\nu=inventory\nw=inventory\n',
    'group_vars/all.yml': 'v: { all: 1 }\nw: first\nw: file\n',
    unindented: 'unindented',
    'host_vars/unindented.yml': UNINDENTED,
  });
  const { _meta, ...groups } = JSON.parse(ansible('ansible-inventory', ['-i', 'inventory', '--list'], root));
  const membersOf = (name) => [
    ...(groups[name]?.hosts ?? []),
    ...(groups[name]?.children ?? []).flatMap(membersOf),
  ];
  const names = [...inventory.hosts.keys()];
  expect(names.length).toBeGreaterThan(SEEDS * 8);
  expect(Object.fromEntries(names.map((name) => [name, describe(name).vars]))).toEqual(_meta.hostvars);
  const everyGroup = new Set(Object.values(groups).flatMap((group) => group.children ?? []));
  expect(new Map([...inventory.groups].map(([name, hosts]) => [name, new Set(hosts)]))).toEqual(
    new Map([...everyGroup].map((name) => [name, new Set(membersOf(name))])),
  );
});

const EXPRESSIONS = [
  "inventory_hostname_short ~ '-' ~ group_names | join('+')",
  "groups['web'] | map('extract', hostvars, 'ansible_host') | list",
  'hostvars[groups.web | last].own ~ (groups.all | length)',
  'list + [3] | unique',
  "map | combine({'b': {'d': 2}}, recursive=True)",
  'map | dict2items | items2dict',
  "[missing | default('x'), 'yes' | bool, (1 > 2) | ternary('a', 'b'), '5' | int + 1]",
  "inventory_hostname | regex_replace('^(\\w+)\\..*', '\\1!')",
  "['a12' | regex_search('\\d+'), 'a12' | regex_search('(\\d)', '\\1'), 'a1b2' | regex_findall('\\d')]",
  '[[1, [2, None]], 3] | flatten | difference([2])',
  "['a' | b64encode, 'YQ==' | b64decode, 'a' | hash('sha256'), '/a/b' | basename, '/a/b/' | dirname, 'a b' | quote]",
  "['1.10' is version('1.9', '>'), 'ab' is match('b'), 'ab' is search('b'), 'a,b' | split(',')]",
  "'=' ~ (map | to_json) ~ (map | to_nice_json) ~ (map | to_yaml) ~ (map | to_nice_yaml)",
  "lookup('env', 'FROM_ENV') ~ (lookup('env', 'UNSET_HERE') | default('none', true))",
  'raw',
];

test('Jinja in vars gives what Ansible gives', async () => {
  const vars = Object.fromEntries(
    EXPRESSIONS.map((expression, index) => [`e${index}`, `{{ ${expression} }}`]),
  );
  vars.loop = '[{% for host in groups.web %}"{{ host }}",{% endfor %}]';
  vars.lines = '{% for item in list %}\n{{ item }} {{ map }}\n{% endfor %}\n';
  vi.stubEnv('FROM_ENV', 'set');
  const { root, valueOf } = await openFiles({
    hosts: '[web]\nw1.test ansible_host=192.0.2.1\nw2.test ansible_host=192.0.2.2\n[prod:children]\nweb\n',
    'group_vars/all.yml': `list: [1, 2]\nmap: { a: 1, b: { c: 1 } }\nown: "{{ inventory_hostname }}"\nraw: !unsafe "{{ x }}"`,
    'group_vars/web.json': JSON.stringify(vars),
  });
  // The debug module runs on the controller and opens no connection.
  const message = JSON.stringify({
    msg: Object.fromEntries(Object.keys(vars).map((name) => [name, `{{ ${name} }}`])),
  });
  writeFileSync(join(root, 'extra.json'), message);
  const args = [
    '-i',
    'inventory',
    'w1.test',
    '-c',
    'local',
    '-e',
    '@extra.json',
    '-m',
    'debug',
    '-a',
    'var=msg',
  ];
  const printed = ansible('ansible', args, root, { FROM_ENV: 'set' });
  expect(Object.fromEntries(Object.keys(vars).map((name) => [name, valueOf('w1.test', name)]))).toEqual(
    JSON.parse(printed.slice(printed.indexOf('{'))).msg,
  );
});

test('what ansible-vault encrypts is read, and is secret', async () => {
  const keys = scratchFolder({
    right: 'pass word\n',
    wrong: 'other',
    file: 'in_file: filesecret\ncount: 3\n',
    value: 'välue secret',
  });
  ansible('ansible-vault', ['encrypt', '--vault-id', 'prod@right', 'file', 'value'], keys);
  const [file, value] = ['file', 'value'].map((name) => readFileSync(join(keys, name), 'utf8'));
  const inline = {
    hosts: 'a url="x:{{ token }}" plain=1',
    'host_vars/a.yml': `token: !vault |\n${value.replace(/^/gm, '  ')}`,
  };
  const both = { ...inline, 'group_vars/all/vault.yml': file };

  vi.stubEnv('ANSIBLE_VAULT_PASSWORD_FILE', join(keys, 'right'));
  const { valueOf, describe, secrets } = await openFiles(both);
  expect(describe('a').vars).toMatchObject({ token: '********', in_file: '********', count: 3 });
  expect(['in_file', 'url'].map((name) => valueOf('a', name))).toEqual(['filesecret', 'x:välue secret']);
  expect(secrets.mask('filesecret x:välue secret')).toBe('******** x:********');

  vi.stubEnv('ANSIBLE_VAULT_PASSWORD_FILE', join(keys, 'wrong'));
  await expect(openFiles(both)).rejects.toThrow(/vault.yml:1: .*password .* is wrong/);
  vi.stubEnv('ANSIBLE_VAULT_PASSWORD_FILE', '');
  const locked = await openFiles(inline);
  expect(locked.valueOf('a', 'plain')).toBe(1);
  expect(() => locked.valueOf('a', 'url')).toThrow('set ANSIBLE_VAULT_PASSWORD_FILE');
});
