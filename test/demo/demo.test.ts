import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, cliPath, makeFolder, makeProject, runProcess } from '../support/index.js';

const NOBODY = 65534;
const UNBUNDLED = ['ssh2', 'asn1', 'bcrypt-pbkdf', 'safer-buffer', 'tweetnacl'];

function expectWholeTour({ code, json, stdout }) {
  expect(code, stdout).toBe(0);
  expect(json.runs.map(({ hosts }) => [hosts.web1.status, hosts.web2.status])).toEqual([
    ['changed', 'changed'],
    ['ok', 'ok'],
    ['ok', 'changed'],
  ]);
}

/** The checkout and Node itself may lie in root's home. */
function installForEveryone() {
  const folder = makeFolder();
  for (const path of ['package.json', 'dist', 'inventory', 'states']) {
    cpSync(join(cliPath, '../..', path), join(folder, path), { recursive: true });
  }
  for (const name of UNBUNDLED) {
    cpSync(join(checkout, 'node_modules', name), join(folder, 'node_modules', name), { recursive: true });
  }
  copyFileSync(process.execPath, join(folder, 'node'));
  execFileSync('chmod', ['-R', 'a+rX', folder]);
  return folder;
}

test('the demo works behind a symlink to an oddly named folder, and leaves nothing anywhere', async () => {
  const project = makeProject();
  const outer = makeFolder();
  const temporary = join(outer, `it's a "temp" $(dir) #1: [é] {{x}} *`);
  mkdirSync(temporary);
  symlinkSync(temporary, join(outer, 'link'));

  expectWholeTour(await project.tssh(['demo', '--json'], { env: { TMPDIR: join(outer, 'link') } }));
  expect([temporary, project.home, project.dir].flatMap((folder) => readdirSync(folder))).toEqual([]);
});

test('the demo needs no root and no home', async () => {
  const installed = installForEveryone();
  const temporary = makeFolder();
  chmodSync(temporary, 0o1777);
  const withoutRoot =
    process.getuid() === 0 ? ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'] : [];
  const [program, ...args] = [...withoutRoot, './node', 'dist/tssh.js', 'demo', '--json'];
  const env = { PATH: process.env.PATH, HOME: '/nonexistent', TMPDIR: temporary };

  expectWholeTour(await runProcess(program, args, { cwd: installed, env }));
  expect(readdirSync(temporary)).toEqual([]);
});

test('with --keep a user can apply in its folder, until an interrupt removes it', async () => {
  const project = makeProject();
  const demo = project.spawn(['demo', '--keep', '--json']);
  const [, quotedDir] = await demo.waitFor(/"dir": ?("[^"]+")/);
  const dir = JSON.parse(quotedDir);

  const { code, json } = await project.tssh(['apply', '*', '--json'], { cwd: dir });
  expect(code).toBe(0);
  expect(json.hosts).toMatchObject({
    web1: { status: 'ok' },
    web2: { status: 'ok' },
    db1: { status: 'ok' },
  });

  demo.kill('SIGINT');
  await demo.done;
  expect(existsSync(dir)).toBe(false);
});
