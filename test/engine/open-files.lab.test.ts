import { expect, test } from 'vitest';
import { cliPath, makeProject, runProcess } from '../support/index.js';

test('--parallel gives way to the open-file limit', async () => {
  const { dir, env, write } = makeProject();
  write('inventory/hosts.yaml', `hosts: { 'web[01:30]': { transport: local, state_dir: ${dir}/state } }`);
  const tssh = [process.execPath, cliPath, 'run', '*', '--parallel', '30', '--json', '--', 'true'];
  const { code, json } = await runProcess('prlimit', ['--nofile=88', ...tssh], { cwd: dir, env });
  expect(Object.values(json.hosts).map(({ error }) => error)).toEqual(Array(30).fill(null));
  expect(code).toBe(0);
});
