import { expect, test } from 'vitest';
import { makeProject } from '../support/index.js';
import { file, sceneOf } from './scene.js';

test('orphans show in the summary, the JSON, the metrics and the job, and change no exit code', async () => {
  const { host, project, run, write } = sceneOf();
  const { tssh } = project;
  await run(file('a') + file('b'));
  write(file('b'));
  const line = `orphan: file.managed ${host.dir}/a (was in main; tssh created it)`;
  const drift = await tssh(['plan', 'web1', '-q', '--detailed-exit-code', '--metrics', 'drift.prom']);
  expect(drift).toMatchObject({ code: 0, stdout: expect.stringContaining(line) });
  expect(project.read('drift.prom')).toContain('tssh_host_orphans{host="web1",run="drift"} 1\n');
  expect((await tssh(['jobs', 'show'])).stdout).toContain(line);

  const planned = await tssh(['plan', 'web1', '--prune', '--detailed-exit-code']);
  expect(planned.code).toBe(4);
  expect(planned.stdout).toContain(`file.absent prune ${host.dir}/a`);
  expect(planned.stdout).toContain('1 orphan');

  const forgotten = await tssh(['forget', 'web1']);
  expect(forgotten).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`forgot file.managed ${host.dir}/a`),
  });
  expect((await tssh(['apply', 'web1', '--prune', '--json'])).json.hosts.web1).toMatchObject({
    status: 'ok',
    orphans: [],
  });
});

test('--prune and forget are refused without the setting', async () => {
  const { project, write, files } = sceneOf({ name: null });
  write(file('a'));
  for (const args of [['apply', '--prune'], ['forget']])
    expect(await project.tssh([...args, 'web1'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"project"'),
    });
  expect(files()).toEqual([]);
});

test("init names the project after its folder, and unlike any other folder's", async () => {
  const project = makeProject({});
  const nameIn = async (dir: string) => {
    await project.tssh(['init', dir]);
    return /^ {2}project: (.*)$/m.exec(project.read(`${dir}/inventory/hosts.yaml`))?.[1];
  };
  const name = await nameIn('one/my servers');
  expect(name).toMatch(/^my-servers-\w+$/);
  expect(await nameIn('two/my servers')).not.toBe(name);
  expect((await project.tssh(['validate', '-C', 'one/my servers'])).code).toBe(0);
});

test('a saved plan prunes what it showed, and is stale if more could go', async () => {
  const { host, project, run, write, files } = sceneOf();
  const { tssh } = project;
  const restart = "restart: { cmd.wait: { name: 'echo restart >> DIR/log' } }\n";
  await run(`DIR/dir: file.directory\n${file('a', 'watch_in: [restart]')}${restart}`);
  write(restart);
  host.sh('rm log; touch dir/data');
  const save = () => tssh(['plan', 'web1', '--prune', '--out', 'prune.plan', '--markdown']);
  const apply = async () => (await tssh(['apply', '--plan', 'prune.plan', '--json'])).json.hosts.web1;
  expect((await save()).stdout).toContain('kept: it is not empty');

  host.sh('rm dir/data');
  expect((await apply()).error).toMatchObject({
    code: 'stale-plan',
    message: expect.stringContaining('/dir'),
  });
  expect(files()).toEqual(['a', 'dir']);
  await save();
  expect(await apply()).toMatchObject({ status: 'changed', orphans: [] });
  expect(host.sh('cat log')).toBe('restart\n');
  expect(files()).toEqual(['log']);
});
