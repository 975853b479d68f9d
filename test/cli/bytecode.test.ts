import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { cliPath, makeFolder, makeProject, runProcess } from '../support/index.js';

/** Prints whether V8 took the bytecode that tssh offered it. */
const SPY = `const vm = require('node:vm');
vm.Script = class extends vm.Script {
  constructor(...args) {
    super(...args);
    process.stderr.write({ true: 'rejected', false: 'used', undefined: 'none' }[this.cachedDataRejected]);
  }
};`;

function setUp({ flags = [], cli = cliPath } = {}) {
  const project = makeProject({ 'inventory/hosts.yaml': 'hosts:\n  web1: {}\n', 'spy.cjs': SPY });
  const folder = join(project.env.HOME, '.cache/tssh');
  async function start() {
    const args = [...flags, '--require', project.path('spy.cjs'), cli, 'hosts'];
    const { code, stdout, stderr } = await runProcess(process.execPath, args, {
      cwd: project.dir,
      env: project.env,
    });
    expect([code, stdout]).toEqual([0, expect.stringContaining('web1')]);
    return stderr;
  }
  return { start, folder, saved: () => join(folder, readdirSync(folder)[0]) };
}

function damage(file: string) {
  const bytes = readFileSync(file);
  writeFileSync(file, bytes.fill(0xff, 1000, 2000));
}

test("the build's bytecode is used, and nothing is saved", async () => {
  const { start, folder } = setUp();
  expect([await start(), existsSync(folder)]).toEqual(['used', false]);
});

test("damaged bytecode is ignored, and replaced in the user's cache", async () => {
  const installed = makeFolder({ 'package.json': '{"version":"0.0.0"}' });
  const dist = join(installed, 'dist');
  cpSync(dirname(cliPath), dist, { recursive: true });
  for (const name of readdirSync(dist).filter((name) => name.endsWith('.cache'))) damage(join(dist, name));
  const { start, saved } = setUp({ cli: join(dist, 'tssh.js') });
  expect([await start(), await start()]).toEqual(['none', 'used']);
  damage(saved());
  expect([await start(), await start()]).toEqual(['none', 'used']);
});

test('bytecode for other V8 flags is saved privately, and never read from where others can write', async () => {
  const { start, folder, saved } = setUp({ flags: ['--no-opt'] });
  expect([await start(), await start()]).toEqual(['rejected', 'used']);
  expect([folder, saved()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  for (const [path, mode] of [
    [dirname(folder), 0o777],
    [folder, 0o1777],
    [saved(), 0o620],
  ] as const) {
    chmodSync(path, mode);
    expect(await start(), path).toBe('rejected');
    chmodSync(path, 0o700);
  }
});
