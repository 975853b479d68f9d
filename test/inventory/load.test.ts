import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeHost, loadInventory } from '../../src/inventory/index.js';
import { scratchFolder } from '../input/scratch-folder.js';
import { loadText } from './load-text.js';

const LEVELS = `defaults: { user: deploy, port: 22, vars: { a: defaults, m: { x: 1, l: [1, 2] } } }
groups:
  web: { hosts: ['web*', '!web3'], port: 23, vars: { a: web, m: { l: [3] } } }
  prod: { port: '24', sudo: yes }
hosts:
  web[1:3]:
  web2: { groups: [extra, prod], user: admin, password: 0123, vars: { m: { y: 2 } } }
`;

test('a host is over its groups, in written order, over the defaults, and --var is over all', async () => {
  const inventory = await loadText(LEVELS, ['m.x=9']);
  expect(describeHost(inventory, 'web1')).toMatchObject({
    host: 'web1',
    user: 'deploy',
    port: 23,
    sudo: false,
  });
  expect(describeHost(inventory, 'web3')).toMatchObject({ port: 22, groups: [] });
  const web2 = describeHost(inventory, 'web2');
  expect(web2).toMatchObject({ user: 'admin', port: 24, sudo: true, groups: ['web', 'prod', 'extra'] });
  expect(web2.vars).toEqual({ a: 'web', m: { x: 9, l: [3], y: 2 } });
  expect(Object.fromEntries(inventory.groups)).toEqual({
    web: ['web1', 'web2'],
    prod: ['web2'],
    extra: ['web2'],
  });
});

test('each value says where it came from', async () => {
  const file = 'inventory/hosts.yaml';
  expect(describeHost(await loadText(LEVELS, ['m.x=9']), 'web2').sources).toMatchObject({
    host: { level: 'built-in' },
    port: { level: 'group', group: 'prod', file, line: 4 },
    user: { level: 'host', file, line: 7 },
    'vars.m.x': { level: '--var' },
    'vars.m.l': { level: 'group', group: 'web', file, line: 3 },
  });
});

test('a password keeps its text, and shows in neither a description nor an error', async () => {
  const inventory = await loadText(LEVELS);
  expect(inventory.hosts.get('web2')?.login.password).toBe('0123');
  expect(JSON.stringify(describeHost(inventory, 'web2'))).not.toContain('0123');
  await expect(loadText('defaults: { password: open sesame, port: x }')).rejects.toThrow(
    '{ password: ********, port: x }',
  );
});

test('files merge in name order: maps merge and lists replace', async () => {
  const inventory = await loadText({
    '2.json': '{"hosts": {"a": {"user": null, "groups": ["new"], "vars": {"y": 2}}, "10": null}}',
    '1.yml': 'hosts:\n  a: { user: deploy, groups: old, vars: { x: 1 } }',
    '3.yaml': '# nothing yet\n',
    '.#1.yml': '[',
    'notes.txt': '[',
  });
  expect([...inventory.hosts.keys()]).toEqual(['a', '10']);
  expect(describeHost(inventory, 'a')).toMatchObject({
    user: 'deploy',
    groups: ['new'],
    vars: { x: 1, y: 2 },
  });
});

test('a file saved on Windows gives the same hosts', async () => {
  const saved = Buffer.from(`\uFEFF${LEVELS.replaceAll('\n', '  \r\n')}`, 'utf16le');
  const [clean, windows] = [await loadText(LEVELS), await loadText({ 'hosts.yaml': saved })];
  expect(describeHost(windows, 'web2')).toEqual(describeHost(clean, 'web2'));
});

test('a login has absolute paths and timeouts', async () => {
  const root = scratchFolder({
    h: 'hosts: { a: { identity_file: keys/a, known_hosts: ~/kh, connect_timeout: 2 } }',
  });
  const inventory = await loadInventory({ paths: ['h'], root, vars: new Map() });
  expect(inventory.hosts.get('a')?.login).toEqual({
    name: 'a',
    host: 'a',
    identityFile: join(root, 'keys/a'),
    knownHosts: join(homedir(), 'kh'),
    hostKeyCheck: 'strict',
    connectTimeoutMs: 2000,
    silenceTimeoutMs: 30_000,
  });
  await expect(loadInventory({ paths: ['absent'], root, vars: new Map() })).rejects.toThrow(
    'absent cannot be read',
  );
});

test.each([
  ['w[08:10]', ['w08', 'w09', 'w10']],
  ['w[0:10:5].lan', ['w0.lan', 'w5.lan', 'w10.lan']],
  ['r[a:b]-[1:2]', ['ra-1', 'ra-2', 'rb-1', 'rb-2']],
  ['__proto__', ['__proto__']],
  ['café', ['café']],
])('%s names its hosts', async (name, names) => {
  expect([...(await loadText(`hosts:\n  ${name}:`)).hosts.keys()]).toEqual(names);
});

test.each([
  ['a: { prot: 22 }', 'host "a" has no setting "prot". Did you mean "port"?'],
  ['a: { ansible_host: b }', 'Did you mean "host"?'],
  ['a: { port: 65536 }', 'from 1 to 65535, not 65536'],
  ['a: { port: ssh }', 'from 1 to 65535, not "ssh"'],
  ['a: { port: 22.5 }', 'from 1 to 65535'],
  ['a: { host: -v }', 'must not begin with "-"'],
  ['a: { host: "b:22" }', 'Give that as "port"'],
  ['a: { user: "b\\nc" }', 'white space or control characters'],
  ['a: { connect_timeout: 0 }', 'longer than 0'],
  ['a: { state_dir: here }', 'absolute path'],
  ['a: { host_key_check: no }', 'must be "strict" or "accept-new", not "no"'],
  ['a: { vars: [b] }', 'must be a map'],
  ['a: 192.0.2.1', 'must be a map, not "192.0.2.1"'],
  ['-a:', 'must not begin with "-"'],
  ['a b:', 'white space'],
  ['deploy@a:', 'Give that as "user"'],
  ['web*:', 'is a pattern'],
  ['w[5:1]:', 'runs backwards'],
  ['w[1-5]:', 'has a bad range'],
  ['w[1:b]:', 'has a bad range'],
  ['w[1:5:0]:', 'step of 0'],
  ['w[1:999999999]:', 'limit of 50,000'],
  ['w[1:999][1:999]:', 'limit of 50,000'],
  ['- a', 'must be a map of names'],
  ['a: { platform: dos }', 'windows'],
  ['a: { host: "x;reboot" }', 'must not hold ";"'],
  ['a: { user: "$(id)" }', 'must not hold "("'],
  ['a: { jump: -oProxyCommand=x }', 'must be "none", or hosts'],
  ['a: { jump: "b:70000" }', 'must be "none", or hosts'],
  ['a: { jump: b }\n  b: { jump: a }', 'go in a circle: a via b via a'],
  ['a: { password: [b] }', 'must be text'],
  ['a: { password: !env }', '!env needs text after it'],
])('the host %j is refused', async (line, words) => {
  const loading = loadText(`hosts:\n  ${line}`);
  await expect(loading).rejects.toThrow('inventory/hosts.yaml:2: ');
  await expect(loading).rejects.toThrow(words);
});

test('all problems are reported together', async () => {
  const loading = loadText(
    'defualts:\nhosts: { web1: }\ngroups:\n  g:\n    hosts:\n      - db*\n      - wbe1',
  );
  await expect(loading).rejects.toMatchObject({
    code: 'inventory',
    problems: [
      { at: { line: 1 }, message: 'an inventory has no section "defualts". Did you mean "defaults"?' },
      { at: { line: 7 }, message: '"wbe1" in group "g" is not a host. Did you mean "web1"?' },
    ],
  });
});

test('limits hold across ranges and files', { timeout: 60_000 }, async () => {
  await expect(loadText('hosts:\n  a[1:50000]:\n  b[1:50000]:\n  c:')).rejects.toThrow(
    'limit of 100,000 hosts',
  );
  const groups = Array.from({ length: 30 }, (_, n) => `g${n}`);
  await expect(loadText(`hosts:\n  a[1:50000]: { groups: [${groups.join()}] }`)).rejects.toThrow(
    '1,000,000 times',
  );
  const many = `defaults: { vars: { a: &a [${'1,'.repeat(600)}], b: [${'*a,'.repeat(600)}] } }`;
  await expect(loadText({ '1.yaml': many, '2.yaml': many })).rejects.toThrow('500,000 values');
});

test.each([
  ["'!a'", 'only leaves hosts out'],
  ["'@other'", 'is not a group'],
  ['a,b', 'holds a comma'],
])("a group's hosts cannot be %s", async (hosts, words) => {
  await expect(loadText(`hosts: { a: }\ngroups:\n  g:\n    hosts: ${hosts}`)).rejects.toThrow(words);
});
