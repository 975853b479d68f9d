import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, cliPath, makeFolder, makeProject, runProcess } from '../support/index.js';

const elsewhere = makeProject();

test('the demo converges, changes nothing, repairs one host and leaves nothing behind', async () => {
  const env = { TMPDIR: makeFolder() };
  const result = await elsewhere.tssh(['demo', '--json'], { env });
  expect(result.code).toBe(0);
  expect(result.json.runs.map(({ hosts }) => [hosts.web1.status, hosts.web2.status])).toEqual([
    ['changed', 'changed'],
    ['ok', 'ok'],
    ['ok', 'changed'],
  ]);
  expect([env.TMPDIR, elsewhere.dir, elsewhere.home].flatMap((dir) => readdirSync(dir))).toEqual([]);
});

test('--keep leaves servers that one can apply to, until a signal removes them', async () => {
  const env = { TMPDIR: makeFolder() };
  const child = elsewhere.spawn(['demo', '--keep'], { env });
  const [, dir] = await child.waitFor(/^ {2}cd (.+)\n {2}tssh apply 'web\*'$/m);
  const { json } = await elsewhere.tssh(['apply', '*', '--json'], { cwd: dir });
  expect(json.hosts).toMatchObject({ web1: { status: 'ok' }, db1: { status: 'ok' } });
  expect(child.output.stdout).toMatch(/^web1 +waiting for db1$/m);
  child.kill('SIGINT');
  expect((await child.done).code).toBe(130);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

test('the demo fails, and cleans up, if a run does not go as told', async () => {
  const root = makeFolder({
    'states/top.yaml': "'*': [always]\n",
    'states/always.yaml': 'pwd:\n  cmd.run: {}\n',
  });
  cpSync(dirname(cliPath), join(root, 'dist'), { recursive: true });
  for (const name of ['package.json', 'inventory', 'node_modules'])
    symlinkSync(join(checkout, name), join(root, name));
  const env = { ...elsewhere.env, TMPDIR: makeFolder() };
  const result = await runProcess(process.execPath, [join(root, 'dist/tssh.js'), 'demo'], { env });
  expect(result).toMatchObject({
    code: 1,
    stderr: 'error: Run 2 of the demo was to change nothing, and did not.\n',
  });
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});
