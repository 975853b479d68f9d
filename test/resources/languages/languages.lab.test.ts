import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { meets } from '../../../src/resources/modules/gem/versions.js';
import { sceneOn } from '../../engine/scene.js';
import { startHost } from '../../lab/index.js';
import { noteCalls } from '../database/servers.js';
import { listenInLab } from '../http/listen.js';
import { failure } from '../settle.js';
import { addLanguagePackages } from './packages.js';

let host;
let project;
let apply;
const registry = createServer();

beforeAll(async () => {
  host = await startHost('databases');
  ({ project, apply } = sceneOn(host));
  addLanguagePackages(host, {
    wheels: 'app-1:base base-1 tool-1 tool-2',
    npm: 'app-1.2.0 app-2.0.0 loose-3.0.0',
    gems: 'app-1.9:base app-2.0:base base-1 loose-3',
  });
});

afterAll(() => registry.close());

test('an environment is created and filled as its user, and only an environment is removed', async () => {
  project.write('states/requirements.txt', 'tool==1\n');
  const states = `
/home/plain/env:
  virtualenv.managed:
    { user: plain, pip_pkgs: [app], requirements: salt://requirements.txt, no_index: true, find_links: /srv/wheels }`;
  const run = async (...flags: string[]) => (await apply(states, ...flags)).report.steps[0];
  expect((await run('--dry-run')).comment).toBe('would create the environment and install app, tool==1');
  expect(await run()).toMatchObject({
    status: 'changed',
    comment: 'created the environment; installed app 1, base 1, tool 1',
  });
  expect((await run()).status).toBe('ok');
  expect(host.sh('find /home/plain/env ! -user plain; touch /home/plain/env/notes')).toBe('');
  const { steps } = await apply(`
/home/plain/env: virtualenv.absent
/srv/wheels: virtualenv.absent
/srv/new: { virtualenv.managed: { python: python9 } }`);
  expect(Object.values(steps)).toMatchObject([
    failure('also holds notes'),
    failure('no pyvenv.cfg'),
    failure('python3-venv'),
  ]);
});

test('npm installs by range from a registry and from a file, and one listing checks all steps', async () => {
  const url = (await listenInLab(registry)).replace(/\/$/, '');
  const files = Object.fromEntries(
    ['1.2.0', '2.0.0'].map((version) => [version, host.read(`/srv/npm/app-${version}.tgz`)]),
  );
  const versions = Object.entries(files).map(([version, bytes]) => {
    const shasum = createHash('sha1').update(bytes).digest('hex');
    return [version, { name: 'app', version, dist: { tarball: `${url}/${version}`, shasum } }];
  });
  registry.on('request', (request, response) =>
    response.end(
      files[request.url.slice(1)] ?? JSON.stringify({ name: 'app', versions: Object.fromEntries(versions) }),
    ),
  );
  // A project above must not be taken for the directory that the step names.
  host.sh("su plain -c 'cd; mkdir site; echo {} >package.json'");
  const takeCalls = noteCalls(host, 'npm');
  const IN = 'dir: /home/plain/site, user: plain';
  const { steps } = await apply(
    `all: { npm.installed: { pkgs: [app@^1, /srv/npm/loose-3.0.0.tgz], registry: '${url}', ${IN} } }`,
  );
  expect(steps.all.changes, steps.all.comment).toEqual({
    app: { old: null, new: '1.2.0' },
    loose: { old: null, new: '3.0.0' },
  });
  expect(host.sh('cd /home/plain; ls site/node_modules; find site ! -user plain')).toBe('app\nloose\n');
  expect(takeCalls().join()).not.toContain(url);
  const names = ['app', 'app@1.2.0', 'app@>=1 <2', 'app@2', 'other', 'loose@latest'];
  const planned = await apply(
    names.map((name) => `'${name}': { npm.installed: { ${IN} } }`).join('\n'),
    '--dry-run',
  );
  expect(Object.values(planned.statuses)).toEqual(['ok', 'ok', 'ok', 'changed', 'changed', 'changed']);
  expect(takeCalls()).toHaveLength(1);
});

test('gem installs by requirement from a secret source and from a file, and spares a dependency', async () => {
  host.sh('cd /srv; gem generate_index -d gems; ln -s gems Zq7');
  const takeCalls = noteCalls(host, 'gem');
  const { steps } = await apply(`
app: { gem.installed: { version: '~> 1.2', source: !command echo file:///srv/Zq7 } }
/srv/gems/gems/loose-3.gem: gem.installed
base: gem.removed
json: gem.removed`);
  expect(Object.values(steps)).toMatchObject([
    { status: 'changed' },
    { status: 'changed' },
    failure('dependent gem'),
    failure('part of Ruby'),
  ]);
  expect(host.sh('ls /var/lib/gems/*/specifications')).toBe(
    'app-1.9.gemspec\nbase-1.gemspec\nloose-3.gemspec\n',
  );
  expect(takeCalls().join()).not.toContain('Zq7');
  const { report } = await apply(
    'app: { gem.installed: { version: 1.9.0 } }\nloose: gem.installed\nother: gem.removed',
  );
  expect([report.status, takeCalls()]).toEqual(['ok', ['list --local']]);
});

test("a gem's requirement is judged as RubyGems judges it", () => {
  const versions = [
    '0.9',
    '1',
    '1.0.0',
    '1.0.a',
    '1.0.0.rc1',
    '1.0.0.rc10',
    '1.2',
    '1.2.5',
    '1.10',
    '2.0.beta',
    '2',
  ];
  const requirements = ['', '!=', '>', '>=', '<', '<=', '~>'].flatMap((operator) =>
    versions.map((each) => `${operator} ${each}`),
  );
  const pairs = [...requirements, '~> 1.2, != 1.2.5'].flatMap((requirement) =>
    versions.map((version) => [version, requirement]),
  );
  const judged = host.sh(
    `ruby -ne 'version, *all = $_.split(","); puts Gem::Requirement.new(all).satisfied_by?(Gem::Version.new(version))'`,
    { input: pairs.join('\n') },
  );
  const answers = judged.split('\n');
  expect(
    pairs.filter(([version, requirement], index) => String(meets(version, requirement)) !== answers[index]),
  ).toEqual([]);
});
