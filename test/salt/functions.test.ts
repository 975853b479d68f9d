import { expect, test } from 'vitest';
import { asFile, refusalOf, rendered } from './tree.js';

const PILLAR = {
  'pillar/top.sls': "base: { '*': [p] }",
  'pillar/p.sls': `
app: { l: [1], m: { a: 1 }, none: ~, ports: { 80: http }, users: [{ ann: admin }, bob] }
os: shadowed
mine_functions: { roles: [mine_function: grains.get, roles] }
`,
};
const TABLE =
  "{'default': {'a': 0, 'b': 0}, 'RedHat': {'a': 1}, 'Deb*': {'a': 2}, 'Debian': {'a': 3}, 12: 'twelve', 'cache': 'c'}";

test.each([
  [
    "[salt['pillar.get']('absent'), salt.pillar.get('app:m:b', 5), salt['pillar.get']('app:none', 5)]",
    "['', 5, None]",
  ],
  [
    "[salt.pillar.get('app:ports:80'), salt.pillar.get('app:users:ann'), salt.pillar.get('app|users|1', delimiter='|')]",
    "['http', 'admin', 'bob']",
  ],
  [
    "salt.pillar.get('app:m', {'a': 0, 'z': 0}, merge=True), salt.pillar.get('app:l', [0, 1], merge=True)",
    "({'a': 1, 'z': 0}, [0, 1])",
  ],
  [
    "grains.get('absent'), salt['grains.get']('site:rack'), 'roles' in grains, grains.absent is defined",
    '(None, 7, True, False)',
  ],
  [
    'grains.saltversioninfo >= [3000], grains.lsb_distrib_codename, grains.fqdn_ip4',
    "(True, 'bookworm', ['192.0.2.10'])",
  ],
  [`salt['grains.filter_by'](${TABLE})`, "{'a': 2}"],
  [`salt['grains.filter_by'](${TABLE}, base='default', merge={'c': 4})`, "{'a': 2, 'b': 0, 'c': 4}"],
  [
    `salt['grains.filter_by'](${TABLE}, 'osmajorrelease'), salt['grains.filter_by'](${TABLE}, grain='roles')`,
    "('twelve', 'c')",
  ],
  [
    `salt['grains.filter_by'](${TABLE}, 'absent', default='RedHat'), salt['grains.filter_by']({})`,
    "({'a': 1}, None)",
  ],
  [
    "salt['config.get']('os'), salt['config.get']('app:m'), salt['config.get']('id'), salt['config.get']('x', [])",
    "('Debian', {'a': 1}, 'web1', [])",
  ],
  [
    "salt['defaults.merge']({'l': [1], 'm': {'a': 1}}, {'l': [1, 2], 'm': {'b': 2}}, merge_lists=True)",
    "{'l': [1, 2], 'm': {'a': 1, 'b': 2}}",
  ],
  ["salt['defaults.update']({'x': {'a': 1}}, {'a': 0, 'b': 0})", "{'x': {'a': 1, 'b': 0}}"],
  ["salt['slsutil.merge']({'m': {'a': 1}}, {'m': {'b': 2}}, strategy='overwrite')", "{'m': {'b': 2}}"],
  ["salt['slsutil.serialize']('yaml', {'b': [1], 'a': 'x'}, default_flow_style=False)", 'a: x\nb:\n- 1'],
  [
    "salt['file.dirname']('/a/b/'), salt['file.dirname']('/a'), salt['file.dirname']('a'), salt['file.join']('a', '/b', 'c')",
    "('/a/b', '/', '', '/b/c')",
  ],
  ["salt['pkg.version_cmp']('1.0~rc1', '1.0'), salt['pkg.version_cmp']('1:1', '2')", '(-1, 1)'],
  [
    "salt['network.ip_addrs'](), salt['network.in_subnet']('192.0.2.0/25'), salt['network.calc_net']('192.0.2.200', '255.255.255.128')",
    "(['192.0.2.10'], True, '192.0.2.128/25')",
  ],
  ["salt['match.compound']('G@roles:web and web*'), salt['match.glob']('db*')", '(True, False)'],
  [
    "salt['mine.get']('roles:web', 'network.ip_addrs', tgt_type='grain')",
    "{'web1': ['192.0.2.10'], 'web2': ['192.0.2.11']}",
  ],
  [
    "salt['mine.get']('web*', 'roles', exclude_minion=True), salt['mine.get']('db1', 'key')",
    "({'web2': ['web']}, {'db1': 'abc'})",
  ],
  ["salt['cp.list_states'](), salt['slsutil.file_exists']('t.jinja')", "(['main', 'top'], True)"],
  ["'pillar.get' in salt, 'mysql.query' in salt, salt['log.debug']('x')", '(True, False, True)'],
])('%s', async (expression, expected) => {
  expect(await rendered(`{{ ${expression} }}`, PILLAR)).toBe(expected);
});

test('slsutil.merge leaves its arguments alone, and defaults.merge changes the first', async () => {
  const template =
    "{% set a = {'m': {}} %}{% do salt.slsutil.merge(a, {'m': {'x': 1}}) %}{% do salt.defaults.merge(a, {'y': 2}) %}{{ a }}";
  expect(await rendered(template)).toBe("{'m': {}, 'y': 2}");
});

test.each([
  ["salt['cmd.run']('id')", 'cmd.run asks the host'],
  ["salt['file.file_exists']('/a')", 'file.file_exists asks the host'],
  ["salt['pillar.gte']('a')", 'Did you mean "pillar.get"?'],
  ["salt['mine.get']('db1', 'disk.usage')", 'cannot answer "disk.usage" for db1'],
  ["salt['grains.filter_by']({}, merge='x')", '"merge" must be a dict'],
  ["salt['slsutil.merge']({}, {}, strategy='aggregate')", 'not supported'],
])('refuses %s', async (expression, message) => {
  const refusal = await refusalOf(asFile(`\n{{ ${expression} }}`));
  expect(refusal).toContain('t.jinja:2:');
  expect(refusal).toContain(message);
});
