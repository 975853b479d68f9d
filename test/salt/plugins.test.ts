import { expect, test } from 'vitest';
import { makeProject } from '../support/index.js';

const TREE = {
  master:
    'file_roots: { base: [salt] }\npillar_roots: { base: [pillar] }\next_pillar: [site: { domain: example.org }]',
  roster: 'web1-ams: { host: 127.0.0.1, port: 1 }\ndb1-fra: { host: 127.0.0.1, port: 1 }',
  'facts.json': '{"num_cpus": 4}',
  'pillar/top.sls': "base: { '*': [p] }",
  'pillar/p.sls': 'site: { spare: 1 }\ntoken: !env TOKEN',
  'salt/top.sls': "base: { 'web*': [web] }",
  'salt/web.sls': `{{ grains.get('city') }}.{{ pillar.site.domain }}:
  test.show_notification:
    - text: {{ salt['site.workers'](per_cpu=3) }} workers`,
  'salt/_modules/site.py': `def workers(per_cpu=2):
    return __grains__["num_cpus"] * per_cpu - __salt__["pillar.get"]("site:spare", 0)`,
  'salt/_grains/place.py': 'def place():\n    return {"city": __opts__["id"].split("-")[1]}',
  'salt/_pillar/site.py':
    'def ext_pillar(minion_id, pillar, domain):\n    return {"site": {"domain": domain}}',
  'salt/_modules/pkg.py': 'def version(name):\n    return "1"',
};

const PORTED = `export const salt = {
  functions: {
    async 'site.workers'(minion, perCpu = minion.kwargs.per_cpu ?? 2) {
      const cpus = await minion.salt('grains.get', ['num_cpus']);
      return cpus * perCpu - (await minion.salt('pillar.get', ['site:spare', 0]));
    },
    'site.reversed': async (minion) => [...(await minion.salt('pillar.get', ['token']))].reverse().join(''),
    'site.uptime': (minion) => minion.salt('cmd.run', ['uptime']).catch(() => 'unknown'),
    'site.broken': () => { throw new Error('no such site'); },
  },
  grains: { city: (minion) => minion.id.split('-')[1] },
  pillar: (minion, { domain }) => ({ site: { domain } }),
};`;

const project = makeProject(TREE);
const tssh = (...args) =>
  project.tssh([...args, '--salt-config', 'master'], { env: { TOKEN: 'correct-horse' } });
const render = (text) => tssh('render', 'web1-ams', '--template', 'jinja', '--facts', 'facts.json', text);

test("validate names the tree's Python modules, and ends with what would free the hosts", async () => {
  const { code, stdout, stderr } = await tssh('validate');
  expect(code).toBe(2);
  expect(stdout).toMatch(/_modules\/site.py +stops 1 host\n +site.workers +salt\/web.sls:3/);
  expect(stdout).toMatch(/_grains\/place.py +stops 1 host\n +city +salt\/web.sls:1/);
  expect(stdout).toContain(`0 of 2 hosts can move today
  To free 1 host: salt/_pillar/site.py
  Then, to free 1 host: salt/_grains/place.py, salt/_modules/site.py`);
  expect(stderr).toContain('salt/_modules/pkg.py defines pkg.version, and tssh uses its own instead');
});

test('init --plugin writes a skeleton that works, and overwrites nothing', async () => {
  expect((await tssh('init', '--plugin', 'site')).stdout).toContain('wrote plugins/site.js');
  project.write(
    'plugins/site.js',
    project.read('plugins/site.js').replace(/^ {2}\/\/ (?=pillar\(| {2}return|\},)/gm, ''),
  );
  expect((await render("{{ salt['site.greet']('Hello') }} {{ grains.site_role }}")).stdout).toContain(
    'Hello from web1-ams web1-ams',
  );
  expect((await tssh('init', '--plugin', 'site')).stderr).toContain('exists already');
  expect((await tssh('init', '--plugin', '../site')).code).toBe(2);
});

test('a plugin takes the place of a function, a grain and a pillar', async () => {
  project.write('plugins/site.js', PORTED);
  const { code, stdout } = await tssh('validate');
  expect([code, stdout]).toEqual([0, expect.stringContaining('2 of 2 hosts can move today')]);
  const { json } = await tssh('compile', 'web*', '--facts', 'facts.json', '--json');
  expect(json.hosts['web1-ams'].steps).toMatchObject([
    { id: 'ams.example.org', args: { text: '11 workers' } },
  ]);
});

test("a plugin's result from a secret is masked, its error has its line, and it cannot hide a refusal", async () => {
  expect((await render('<{{ salt.site.reversed() }}>')).stdout).toMatch(/^<\W+>/);
  expect((await render('{{ salt.site.broken() }}')).stderr).toContain('no such site (plugins/site.js:9)');
  expect((await render('{{ salt.site.uptime() }}')).stderr).toContain('cmd.run asks the host');
});
