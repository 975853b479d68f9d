import { describe, expect, test } from 'vitest';
import { compile, openProject } from '../../src/index.js';
import { makeLocalHost, makeProject } from '../support/index.js';

const FILES = {
  'etc/master': `
interface: 0.0.0.0
file_roots: { base: [srv/salt, srv/formulas/*, srv/gone], dev: [srv/dev] }
pillar_roots: { base: [srv/private, srv/pillar] }
pillar_merge_lists: True
jinja_sls_env: { trim_blocks: True }
roster_defaults: { user: deploy }
nodegroups: { replaced: '*' }
`,
  'etc/master.d/a.conf':
    "nodegroups: { web: 'web* and not L@web9', data: [db2], numbered: '(db|mail)[0-9]' }",
  'etc/master.d/b.conf': "nodegroups: { debian_web: 'N@web and G@os:Debian', data: [db1] }",
  'etc/roster': 'web1: { host: 127.0.0.1, port: 1 }\ndb1: { host: 127.0.0.1, port: 1, user: ann }',
  'srv/salt/top.sls': "base: { debian_web: [match: nodegroup, app], 'N@data': [db] }",
  'srv/salt/db.sls': 'db{% if true %}\n-trimmed{% endif %}: test.nop',
  'srv/formulas/app-formula/app.sls': "{{ pillar.key }} {{ pillar.ports | join('+') }}: test.nop",
  'srv/pillar/top.sls': "base: { '*': [keys, ports] }",
  'srv/pillar/keys.sls': 'key: shadowed',
  'srv/pillar/ports.sls': 'ports: [80, 443]',
  'srv/private/keys.sls': 'key: private\nports: [22, 80]',
  'facts.json': '{"os": "Debian"}',
};

async function compiled(folder, options = {}, targets = ['*']) {
  const project = await openProject({ cwd: folder.dir, saltConfig: 'etc/master', ...options });
  const { error, hosts } = await compile(project, { targets, factsFile: 'facts.json' });
  return { project, error, ids: Object.values(hosts).flatMap(({ steps }) => steps.map(({ id }) => id)) };
}

describe('--salt-config', () => {
  const folder = makeProject(FILES);

  test('gives the roots, the nodegroups and the roster', async () => {
    const { project, error, ids } = await compiled(folder);
    expect([error, ids]).toEqual([null, ['private 22+80+443', 'db-trimmed']]);
    expect([...project.inventory.hosts.values()].map(({ login }) => login.user)).toEqual(['deploy', 'ann']);
    expect(Object.fromEntries(project.inventory.groups)).toEqual({
      web: ['web1'],
      data: ['db1'],
      numbered: ['db1'],
    });
    expect(project.inventory.warnings.map(({ message }) => message)).toEqual([
      expect.stringContaining('"dev" is not read'),
      expect.stringContaining('srv/gone'),
    ]);
  });

  test('gives way to flags, and --pillar may be repeated', async () => {
    const pillars = ['--pillar', 'srv/pillar', '--pillar', 'srv/private'];
    const flags = ['--salt-config', 'etc', '--facts', 'facts.json', '--json'];
    const { json } = await folder.tssh(['compile', '@web', ...flags, ...pillars]);
    expect(json.hosts.web1.steps[0].id).toBe('shadowed 80+443');
  });

  test.each([
    [
      'pillar_source_merging_strategy: aggregate',
      'cannot honour this value of "pillar_source_merging_strategy"',
    ],
    ['ext_pillar: [vault: path]', 'the external pillar "vault" is not supported'],
    ['ext_pillar: [cmd_yaml: touch ran]', 'cmd_yaml asks the host'],
    ["nodegroups: { a: 'N@b', b: 'x or N@a' }", 'go in a circle: a to b to a'],
    ['file_roots: [srv/salt]', 'more.conf:1: "file_roots" must be a map'],
    ['roster_file: absent', 'There is no roster'],
    ['a: [', 'more.conf:1:'],
  ])('refuses %s', async (setting, message) => {
    const other = makeProject({ ...FILES, 'etc/master.d/more.conf': setting });
    const { error } = await compiled(other).catch((thrown) => ({ error: thrown }));
    expect(error.message).toContain(message);
    expect(() => other.read('ran')).toThrow();
  });
});

test('a saved plan and a rollback use the configuration and the pillar roots of their run', async () => {
  const host = makeLocalHost();
  const folder = makeProject({
    ...FILES,
    'etc/master.d/more.conf': 'roster_file: absent',
    'srv/salt/top.sls': "base: { 'N@web': [app] }",
    'srv/salt/app.sls': `${host.dir}/f: { file.managed: [contents: "{{ pillar.key }} {{ pillar.ports[0] }}"] }`,
  });
  folder.writeInventory({ web1: host });
  await folder.tssh(['plan', 'web1', '--salt-config', 'etc/master', '--out', 'saved.plan']);
  expect((await folder.tssh(['apply', '--plan', 'saved.plan'])).code).toBe(0);
  expect(host.sh('cat f')).toBe('private 22\n');
  expect((await folder.tssh(['rollback'])).code).toBe(0);
  expect(host.sh('ls')).toBe('state\n');
});
