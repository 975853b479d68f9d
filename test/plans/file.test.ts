import { createHash } from 'node:crypto';
import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { PlanRecorder } from '../../src/engine/review/recorder.js';
import { applyPlan, openProject, readPlan, writePlan } from '../../src/index.js';
import { makeFolder, makeProject } from '../support/index.js';
import { makeScene } from './scene.js';

const STORED = fileURLToPath(new URL('format-1.plan', import.meta.url));
const CONF = 'conf: { file.managed: { name: DIR/conf, contents: new } }';

test('a plan carries its flags to another checkout with other times and modes', async () => {
  const scene = makeScene(
    { web: `site: { file.recurse: { name: 'DIR/{{vars.release}}', source: site } }\n${CONF}` },
    { 'states/site/a/index.html': 'hello', 'states/site/b.hbs': '{{vars.release}}' },
  );
  const { project } = scene;
  execFileSync('mv', [project.path('inventory'), project.path('prod')]);
  const flags = ['--inventory', 'prod', '--var', 'release=r7', '--only', 'site'];
  const planned = await project.tssh(['plan', 'w*', ...flags, '--out', 'release.plan', '--json']);
  expect(statSync(project.path('release.plan')).mode & 0o777).toBe(0o600);
  expect((await project.tssh(['jobs', 'show', 'release.plan', '--json'])).json).toEqual(planned.json);

  const other = makeProject();
  execFileSync(
    'sh',
    ['-c', 'umask 077; cp -r "$0"/* .; touch -d 2001-01-01 states/site/*; rm -r "$0"/*', project.dir],
    { cwd: other.dir },
  );
  expect(await other.tssh(['apply', '--plan', 'release.plan', '--parallel', '1'])).toMatchObject({
    code: 0,
    stderr: '',
  });
  expect(scene.hosts.web.sh('cat r7/a/index.html r7/b')).toBe('hellor7');
  expect(scene.files('web')).toEqual(['r7']);
});

test('the file holds no secret, and a secret that has changed makes it stale', async () => {
  const [secret, old] = ['hunter2-is-secret', 'the-old-password'];
  const scene = makeScene(
    {
      web: `conf: { file.managed: { name: DIR/conf, contents: 'password={{vars.password}}' } }
'use {{vars.copy}}': { cmd.run: { name: 'true {{vars.password}}' } }`,
    },
    { 'inventory/vars.yaml': 'defaults: { vars: { password: !env PASSWORD } }' },
  );
  const { project } = scene;
  scene.hosts.web.sh(`echo password=${old} > conf`);
  const run = (args: string[], PASSWORD = secret) => project.tssh(args, { env: { PASSWORD } });
  const flag = ['--var', `copy=${secret}`];
  expect((await run(['plan', 'web', ...flag, '--show-secrets', '--out', 'p'])).stdout).toContain(secret);
  const hashes = [secret, `password=${secret}\n`, `password=${old}\n`].map((text) =>
    createHash('sha256').update(text).digest('hex'),
  );
  for (const text of [secret, old, ...hashes]) expect(project.read('p')).not.toContain(text);

  expect(await run(['apply', '--plan', 'p'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--var copy'),
  });
  const rotated = await run(['apply', '--plan', 'p', ...flag, '--json'], 'another-password');
  expect([rotated.code, rotated.json.hosts.web.error.code]).toEqual([1, 'stale-plan']);
  expect((await run(['apply', '--plan', 'p', ...flag])).code).toBe(0);
  expect(scene.hosts.web.sh('cat conf')).toBe(`password=${secret}\n`);
});

test('a target that is also a secret is given again', async () => {
  const { project, files } = makeScene(
    { postgres: `conf: { file.managed: { name: DIR/conf, contents: '{{vars.password}}' } }` },
    { 'inventory/vars.yaml': 'defaults: { vars: { password: !env PASSWORD } }' },
  );
  const run = (...args: string[]) => project.tssh(args, { env: { PASSWORD: 'postgres' } });
  await run('plan', 'postgres*', '--out', 'p');
  expect((await run('apply', '--plan', 'p')).stderr).toContain("The plan's TARGET held a secret");
  expect(await run('apply', 'postgres*', '--plan', 'p')).toMatchObject({ code: 0 });
  expect(files('postgres')).toEqual(['conf']);
});

test('a secret that is read late is in neither the file nor the Markdown', async () => {
  const { project, hosts } = makeScene({
    web: `${CONF}\ntoken: { file.read: { name: DIR/token, secret: true } }`,
  });
  hosts.web.sh('echo read-too-late | tee conf > token');
  const { stdout } = await project.tssh(['plan', 'web', '--markdown', '--out', 'p']);
  expect(stdout).toContain('would update contents');
  expect(project.read('p')).not.toContain('read-too-late');
  expect(stdout).not.toContain('read-too-late');
});

const scene = makeScene({ web: CONF });
writePlan(scene.project.path('good.plan'), await scene.plan());

test.each([
  [['db'], 'TARGET is not what the plan was made with'],
  [['--state', 'web'], '--state is not what the plan was made with'],
  [['--var', 'a=b'], '--var a is not what'],
  [['--inventory', 'other'], '--inventory is not what'],
  [['--user', 'other'], '--user is not what'],
  [['--skip', 'conf'], '--skip is not what'],
  [['--confirm'], 'cannot be used with'],
])('%j beside --plan is refused', async (args, message) => {
  const result = await scene.project.tssh(['apply', '--plan', 'good.plan', ...args]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(scene.files('web')).toEqual([]);
});

test('jobs show refuses a --host that the plan does not have', async () => {
  expect(await scene.project.tssh(['jobs', 'show', 'good.plan', '--host', 'db'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no host that fits --host db'),
  });
});

test('a bad --out is refused before the run, and a plan that does not compile writes nothing', async () => {
  const { project } = scene;
  expect(await project.tssh(['plan', 'web', '--out', 'no/p'])).toMatchObject({ code: 2, stdout: '' });
  expect((await project.tssh(['plan', 'web', '--state', 'none', '--out', 'p'])).code).toBe(2);
  expect(existsSync(project.path('p'))).toBe(false);
});

test.each([
  ['cut short', (text) => text.slice(0, -40), 'is damaged'],
  ['edited', (text) => text.replace('would create', 'would keep'), 'is damaged'],
  ['newer', (text) => text.replace('"format":1', '"format":2'), 'newer format 2'],
  ['empty', () => '', 'is not a plan file'],
  ['a report', () => '{"version":1,"hosts":{}}', 'is not a plan file'],
  ['binary', () => Buffer.from([0x80, 0x81, 0, 1]), 'is damaged'],
])('a file that is %s is refused', (_, spoil, message) => {
  scene.project.write('bad.plan', spoil(scene.project.read('good.plan')));
  expect(() => readPlan(scene.project.path('bad.plan'))).toThrow(message);
});

test('a file that was indented and saved with a BOM and CRLF is the same plan', () => {
  const indented = JSON.stringify(JSON.parse(scene.project.read('good.plan')), null, 2);
  scene.project.write('saved.plan', `\ufeff${indented.replaceAll('\n', '\r\n')}`);
  expect(readPlan(scene.project.path('saved.plan'))).toEqual(readPlan(scene.project.path('good.plan')));
});

test.each([
  ['web1: { host: 127.0.0.1, port: 2 }', 'web1 leads to another address'],
  [
    'web1: { host: 127.0.0.1, port: 1 }, web2: { host: 127.0.0.1, port: 1 }',
    'web2 is selected by its targets, but was not planned',
  ],
  ['db: { host: 127.0.0.1, port: 1 }', 'The plan is for other hosts'],
])('a plan is refused for the hosts { %s }', async (hosts, message) => {
  const inventory = (text: string) => `defaults: { ssh_config: none }\nhosts: { ${text} }`;
  const open = (text: string) =>
    openProject({ dir: makeFolder({ 'inventory/hosts.yaml': inventory(text), 'states/top.yaml': '{}' }) });
  const { inventory: planned } = await open('web1: { host: 127.0.0.1, port: 1 }');
  const recorder = new PlanRecorder(planned);
  await recorder.begin([...planned.hosts.values()]);
  const plan = { ...readPlan(STORED), options: { targets: ['web*'] }, approval: recorder.approval };
  await expect(applyPlan(await open(hosts), plan)).rejects.toMatchObject({
    code: 'stale-plan',
    message: expect.stringContaining(message),
  });
});

test('a stored plan of format 1 is shown, and its host and step are recognised', async () => {
  const stored = makeScene({ web: 'greet: { cmd.run: { name: echo other } }' });
  const shown = await stored.project.tssh(['jobs', 'show', STORED]);
  expect(shown.stdout).toMatch(
    /targets +web\n[^]*cmd\.run greet · would run the command\n[^]*→ run: echo hello/,
  );
  const { web } = await stored.apply(readPlan(STORED));
  expect(web.error.message).toContain('- greet (cmd.run) has other arguments or content\nMake');
});

test('in Markdown, text from users and hosts stays inside code', async () => {
  const hostile = makeScene({
    web: `'<b>@all ${'`'.repeat(4)}': { file.managed: { name: DIR/conf, contents: new } }`,
  });
  hostile.hosts.web.sh(`printf '%s\\n' '${'`'.repeat(5)}' '# Approved' "$(printf 'a\\rb')" > conf`);
  const { stdout } = await hostile.project.tssh(['plan', 'web', '--markdown', '--out', 'p']);
  const [before, inside, after, ...more] = stdout.split(/^`{6}(?:diff)?\n/m);
  expect(before).toBe(
    '### Plan for 1 host: 1 would change\n\n#### `web` would change · 1 step: 1 would change\n\n',
  );
  expect(inside).toMatch(/<b>@all[^]*^- +│ -# Approved\n- +│ -a\\rb\n\+ +│ \+new/m);
  expect([after, more]).toEqual(['', []]);
  expect((await hostile.project.tssh(['jobs', 'show', 'p', '--markdown'])).stdout).toContain(inside);
  expect((await hostile.project.tssh(['plan', 'web', '--markdown', '--json'])).code).toBe(2);
});
