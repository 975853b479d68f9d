import { expect, test } from 'vitest';
import { asFile, refusalOf, rendered } from './tree.js';

const PILLAR = {
  'a/defaults.yaml': 'k: { v: 1 }',
  'loop.jinja': "{{ salt.slsutil.renderer('salt://loop.jinja') }}",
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
  // The seeded numbers are those of CPython 3, and the hash is that of `openssl passwd`.
  [
    "salt.random.seed(60), salt.random.seed(60, 'x'), salt.random.rand_int(1, 1000, 7), salt.random.rand_int(0, 10 ** 12, 'a')",
    '(52, 40, 332, 555219139146)',
  ],
  [
    "salt.random.shuffle([1, 2, 3, 4, 5], 's'), salt.random.sample(range(100), 3, 's')",
    '([3, 1, 2, 4, 5], [34, 64, 74])',
  ],
  [
    "salt.random.shadow_hash('abc', 'pw')",
    '$6$abc$MtSdWSZbhct2oe.SOqOUM2M/GA/uj5.vyVtJgRHgKi9uqXuWuJqOYE7H/YlsYGVg/YYzDV0xt3fEIwYt580.5.',
  ],
  ["salt.random.get_str(50, uppercase=False, punctuation=False) is match('[a-z0-9]{50}$')", 'True'],
  [
    "salt.network.convert_cidr('172.31.5.1/16'), salt.network.calc_net('2001:db8::5/64'), salt.network.reverse_ip('192.0.2.1')",
    "({'network': '172.31.0.0', 'netmask': '255.255.0.0', 'broadcast': '172.31.255.255'}, '2001:db8::/64', '1.2.0.192.in-addr.arpa')",
  ],
  [
    "salt.netaddress.list_cidr_ips('10.0.0.1/31'), salt.network.ip_addrs(type='public')",
    "(['10.0.0.0', '10.0.0.1'], [])",
  ],
  [
    "salt.match.filter_by({'db*': 1, 'G@os:Debian': {'a': 1}}, merge={'b': 2}), salt.match.search_by({'x': ['db*'], 'y': ['web*']}), salt.match.ifelse('db*', 1, false, 2, 3)",
    "({'a': 1, 'b': 2}, ['y'], 3)",
  ],
  [
    "salt.slsutil.renderer('salt://a/defaults.yaml'), salt.slsutil.renderer(string='{{ grains.id }}{{ n }}', default_renderer='jinja', n=1)",
    "({'k': {'v': 1}}, 'web11')",
  ],
  [
    "salt.defaults.get('a:k:v'), salt.slsutil.findup('a', ['t.jinja']), salt.state.sls_exists('main')",
    "(1, 't.jinja', True)",
  ],
  [
    "salt.match.glob('db*', 'db1'), salt.match.compound('web*', minion_id='db1'), salt.match.grain('os|Debian', '|')",
    '(True, False, True)',
  ],
  ["salt.state.sls_exists(['main']), salt.state.sls_exists('main, absent')", '(True, False)'],
  [
    "salt.minion.list().minions, opts.config_dir, salt.config.get('os', omit_grains=True)",
    "(['db1', 'web1', 'web2'], '/etc/salt', 'shadowed')",
  ],
  [
    "salt.salt_version.equal('Sulfur'), salt.salt_version.greater_than('Neon'), salt.salt_version.less_than('Oxygen')",
    '(True, True, False)',
  ],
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
  ["salt['http.query']('http://127.0.0.1:1/')", 'http.query asks the host'],
  ["salt['cp.get_file_str']('http://127.0.0.1:1/')", 'asks the host'],
  ["salt['dig.A']('localhost')", 'dig.A asks the host'],
  ["salt['dig.A']('-f/etc/passwd')", 'read as an option'],
  ["salt['file.find']('/', delete='f')", 'no argument "delete"'],
  ['grains.cpu_model', '"cpu_model" asks the host'],
  ["salt['netaddress.list_cidr_ips']('::/0')", 'which is the limit'],
  ["salt['pillar.gte']('a')", 'Did you mean "pillar.get"?'],
  ["salt['mine.get']('db1', 'disk.usage')", 'cannot answer "disk.usage" for db1'],
  ["salt['grains.filter_by']({}, merge='x')", '"merge" must be a dict'],
  ["salt['slsutil.merge']({}, {}, strategy='aggregate')", 'not supported'],
])('refuses %s', async (expression, message) => {
  const refusal = await refusalOf(asFile(`\n{{ ${expression} }}`));
  expect(refusal).toContain('t.jinja:2:');
  expect(refusal).toContain(message);
});

test('a file that renders itself is refused', async () => {
  expect(await refusalOf(asFile("{{ salt.slsutil.renderer('salt://loop.jinja') }}", PILLAR))).toContain(
    'nested more than',
  );
});
