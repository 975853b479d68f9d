import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { checkout, makeFolder, makeProject, type Project, runProcess } from '../support/index.js';

const manifest = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));

// npm keeps the tester's own settings, which say where the registry is.
const npmSettings = { npm_config_audit: 'false', npm_config_prefer_offline: 'true' };
// tssh must install without a compiler, and ssh2's optional native parts would take minutes to build.
const env = { ...process.env, ...npmSettings, CC: 'false', CXX: 'false' };

async function succeed(cwd: string, command: string, ...args: string[]) {
  const { code, stdout, stderr } = await runProcess(command, args, { cwd, env });
  expect(code, `${command} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** The working tree as a new repository, so that changes not yet committed are tested too. */
async function freshClone() {
  const clone = makeFolder();
  const filter = (path: string) => !['.git', 'node_modules', 'dist'].includes(basename(path));
  for (const entry of readdirSync(checkout)) {
    cpSync(join(checkout, entry), join(clone, entry), { recursive: true, filter });
  }
  const settings = ['user.name=test', 'user.email=test@localhost', 'commit.gpgSign=false', 'core.hooksPath='];
  await succeed(clone, 'git', 'init', '--quiet');
  await succeed(clone, 'git', 'add', '--all');
  await succeed(
    clone,
    'git',
    ...settings.flatMap((setting) => ['-c', setting]),
    'commit',
    '--quiet',
    '-m',
    'All',
  );
  return clone;
}

// `npm start` and `npm pack` share a clone, so that its dependencies are installed once. The install from a git URL
// covers `prepare` in a clone that has none.
const clone = await freshClone();

async function packedTarball() {
  const destination = makeFolder();
  await succeed(clone, 'npm', 'pack', '--pack-destination', destination);
  return join(destination, `${manifest.name}-${manifest.version}.tgz`);
}

const gitUrl = () => `git+${pathToFileURL(clone)}`;

test('npm start runs the demo in a fresh clone', async () => {
  expect(await succeed(clone, 'npm', 'start')).toMatch(/web1.*changed/);
});

// Both installs get their declaration files from the same build script, so only one has tsc check their insides.
describe.each([
  ['a packed tarball', packedTarball, '--skipDefaultLibCheck'],
  ['a git URL', gitUrl, '--skipLibCheck'],
])('installed from %s', (_, makeSource, libCheck) => {
  let user: Project;
  const tssh = (args: string[], env = {}) =>
    runProcess(user.path('node_modules/.bin/tssh'), args, { cwd: user.dir, env: { ...user.env, ...env } });

  beforeAll(async () => {
    user = makeProject({ 'package.json': '{ "private": true, "type": "module" }' });
    const nodeTypes = `@types/node@${manifest.devDependencies['@types/node']}`;
    await succeed(user.dir, 'npm', 'install', await makeSource(), nodeTypes);
  });

  test('tssh knows its version, and carries the licences of what it bundles', async () => {
    expect((await tssh(['--version'])).stdout).toContain(manifest.version);
    expect(user.read('node_modules/tssh/dist/THIRD-PARTY-LICENCES.txt')).toMatch(
      /^handlebars .*\n\nCopyright/m,
    );
    expect(existsSync(user.path('node_modules/tssh/test'))).toBe(false);
  });

  test('tssh demo works, and leaves nothing behind', async () => {
    const TMPDIR = makeFolder();
    const { code, stdout, stderr } = await tssh(['demo'], { TMPDIR });
    expect(code, stdout + stderr).toBe(0);
    expect(stdout).toMatch(/web1.*changed/);
    expect([...readdirSync(TMPDIR), ...readdirSync(user.home)]).toEqual([]);
  });

  test('the library imports, with types', async () => {
    user.write('plugin.ts', readFileSync(new URL('plugin.ts', import.meta.url)));
    const tsc = join(checkout, 'node_modules/.bin/tsc');
    const flags = ['--strict', '--module', 'nodenext', '--target', 'es2023', libCheck];
    await succeed(user.dir, tsc, ...flags, 'plugin.ts');
    expect(await succeed(user.dir, process.execPath, 'plugin.js')).toBe('greeting.present\n');
  });
});
