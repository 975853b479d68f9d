import { describe, expect, test } from 'vitest';
import { makeProject } from '../support/index.js';

const BASE = {
  'inventory/hosts.yaml': 'hosts: { web1: { vars: { a: inventory, b: inventory, c: inventory } } }',
  'facts.json': '{"os": "Debian"}',
};
const compile = (project, ...flags) =>
  project.tssh(['compile', 'web1', '--json', '--facts', 'facts.json', ...flags]);

test('pillar goes over the inventory and under --var, and --pillar may name one file', async () => {
  const project = makeProject({
    ...BASE,
    'states/top.sls': "base: { '*': [main] }",
    'states/main.sls': '{{ pillar.a }} {{ pillar.b }} {{ pillar.c }}: { test.nop: [colour: red] }',
    'pillar/top.sls': "base: { '*': [p] }",
    'pillar/p.sls': '{ b: pillar, c: pillar }',
    'pillar.example': 'b: {{ grains.os }}',
  });
  const { code, json, stderr } = await compile(project, '--var', 'c=flag');
  expect([code, json.hosts.web1.steps[0].id]).toEqual([0, 'inventory pillar flag']);
  expect(stderr).toContain('warning: states/main.sls:1: test.nop has no argument "colour"');
  expect(json.warnings).toHaveLength(1);
  expect((await compile(project, '--pillar', 'pillar.example')).json.hosts.web1.steps[0].id).toBe(
    'inventory Debian inventory',
  );
});

test('a secret is text to a template, and only one that is used is fetched', async () => {
  const project = makeProject({
    ...BASE,
    'inventory/more.yaml': 'defaults: { vars: { db: { key: !env KEY }, unused: !command exit 1 } }',
    'states/main.sls': `{% set key = salt['pillar.get']('db:key') %}
a:
  test.show_notification:
    - text: >-
        {{ key | upper }} {{ key.split('-')[1] }} {{ key is string }} {{ key ~ key[0] }} {{ key == 'a-b' }} {{ '%s' % key }}
        {{ pillar.db | json }} {{ pillar.db | yaml }} {{ pillar.db }} {{ [key, 'c'] | join }} {{ grains is mapping }}
`,
  });
  const args = ['compile', 'web1', '--json', '--facts', 'facts.json', '--state', 'main', '--show-secrets'];
  const { json } = await project.tssh(args, { env: { KEY: 'a-b' } });
  expect(json.error).toBeNull();
  expect(json.hosts.web1.steps[0].args.text).toBe(
    `A-B b True a-ba True a-b {"key": "a-b"} {key: a-b} {'key': 'a-b'} a-bc True`,
  );
});

test('a roster is an inventory', async () => {
  const project = makeProject({
    roster: `
web1:
  host: 192.0.2.1
  user: deploy
  sudo: True
  tty: True
  priv: /keys/deploy
  minion_opts: { grains: { roles: [web] } }
db1: 192.0.2.2
`,
    'bad-roster': 'web1: { host: 192.0.2.1, ssh_options: [a] }',
    'states/main.sls': '{{ grains.roles[0] }}: test.nop',
    'facts.json': '{}',
  });
  const { hosts } = (await project.tssh(['hosts', '--json', '--inventory', 'roster'])).json;
  expect(hosts.web1).toMatchObject({
    host: '192.0.2.1',
    user: 'deploy',
    sudo: true,
    identity_file: '/keys/deploy',
  });
  expect(hosts.db1).toMatchObject({ host: '192.0.2.2', user: 'root' });
  expect(
    (await compile(project, '--inventory', 'roster', '--state', 'main')).json.hosts.web1.steps[0].id,
  ).toBe('web');
  const refused = await project.tssh(['hosts', '--inventory', 'bad-roster']);
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('bad-roster:1: "ssh_options"')]);
});

describe('validate', () => {
  const project = makeProject({
    ...BASE,
    'states/top.sls': "base: { 'G@os:Debian': [db] }",
    'states/db.sls': `{% if grains.os == 'Rocky' %}
{{ salt['mysql.query']('x') | http_query }}:
  oracle_user.present:
    - host: localhost
{% endif %}
{# old: oracle_user.present, salt['gone.away']() #}
app:
  oracle_user:
    - present
  {{ 'oracle' }}_grants.present: []
  file.managed:
    - name: /etc/app
    - runas: app
    - contents: |
        not.called:
`,
    'states/stray.sls': '#!py\n',
    'states/mine.sls':
      'zfs.mount:\n  module.run\nb:\n  module.wait:\n    - zfs.mount:\n    - service.restart: x',
    'states/fine.sls': 'a: test.nop\n{{ grains.os }}: test.nop',
  });

  test('lists what cannot run, from every branch and every file', async () => {
    const { code, json } = await project.tssh(['validate', '--json']);
    expect(code).toBe(2);
    const rows = json.unsupported.map(({ kind, name, count, places }) => [
      kind,
      name,
      count,
      places.map(({ line }) => line).sort(),
    ]);
    expect(rows).toEqual([
      ['state function', 'oracle_user.present', 2, [3, 8]],
      ['module call', 'zfs.mount', 2, [2, 4]],
      ['argument', 'file.managed: runas', 1, [13]],
      ['filter', 'http_query', 1, [2]],
      ['template function', 'mysql.query', 1, [2]],
      ['state function', 'oracle_grants.present', 1, [10]],
      ['renderer', 'py', 1, [1]],
    ]);
    expect((await project.tssh(['validate'])).stdout).toMatch(
      /2 +oracle_user.present.*\n +states\/db.sls:\d/,
    );
  });

  test('with --state, looks only at what that reaches', async () => {
    const { code, json } = await project.tssh(['validate', '--json', '--state', 'fine']);
    expect([code, json.unsupported, json.needsFacts]).toEqual([0, [], true]);
  });
});
