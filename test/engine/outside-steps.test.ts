import { expect, test } from 'vitest';
import { makeLocalHost } from '../support/index.js';
import { readRun, sceneOn } from './scene.js';

function scene(core: (dir: string) => string, app: (dir: string) => string, suffix = 'yaml') {
  const host = makeLocalHost();
  const { project } = sceneOn(host);
  project.write('states/top.yaml', "'*': [core, app]\n");
  project.write(`states/core.${suffix}`, core(`${host.dir}/w`));
  project.write(`states/app.${suffix}`, app(`${host.dir}/w`));
  host.sh('mkdir w');
  const run = async (line: string) => readRun(await project.tssh([...line.split(' '), '--json']));
  return { host, project, run };
}

test('a step that --state leaves out is checked, and never changed', async () => {
  const { host, project, run } = scene(
    (dir) => `
bin: { file.directory: { name: ${dir}/bin, failhard: true } }
conf: { file.managed: { name: ${dir}/conf, contents: right } }
bare: { cmd.run: { name: 'touch ${dir}/bare' } }
guarded: { cmd.run: { name: 'touch ${dir}/guarded', creates: ${dir}/guarded } }
follows: { cmd.run: { name: 'touch ${dir}/follows', onchanges: [conf] } }
`,
    (dir) => `
needs: { file.managed: { name: ${dir}/needs, require: [{ file: ${dir}/bin }] } }
chained: { test.nop: { require: [needs] } }
on-change: { cmd.run: { name: 'false', onchanges: [conf] } }
listens: { cmd.wait: { name: 'false', listen: [conf] } }
rescue: { cmd.run: { name: 'false', onfail: [conf] } }
after-bare: { test.nop: { require: [bare] } }
after-guarded: { test.nop: { require: [guarded] } }
after-follower: { test.nop: { require: [follows] } }
any: { test.nop: { require_any: [bin, bare] } }
`,
  );
  const met = { rescue: 'ok', 'after-bare': 'ok', any: 'ok' };
  const others = ['chained', 'on-change', 'listens', 'after-guarded', 'after-follower'];
  const all = (status: string) => Object.fromEntries(others.map((id) => [id, status]));

  host.sh('echo wrong > w/conf');
  const [planned, applied] = [await run('plan web1 --state app'), await run('apply web1 --state app')];
  expect(applied.statuses).toEqual({ ...met, ...all('skipped'), needs: 'skipped' });
  expect(planned.statuses).toEqual(applied.statuses);
  expect(applied.code).toBe(1);
  expect(applied.steps.needs.comment).toMatch(
    /^it needs bin \(file.directory\) of the state core, which is not right \(would .*\)\. Apply with --state core,app$/,
  );
  expect(applied.steps.chained.cause).toEqual({ host: 'web1', id: 'bin' });
  expect(host.sh('ls w; cat w/conf')).toBe('conf\nwrong\n');

  host.sh('mkdir w/bin; echo right > w/conf; touch w/guarded');
  const second = await run('apply web1 --state app');
  expect(second.statuses).toEqual({ ...met, ...all('ok'), needs: 'changed' });
  expect(second.code).toBe(0);
  expect(host.sh('ls w')).toBe('bin\nconf\nguarded\nneeds\n');

  const { outside } = (await run('compile web1 --state app')).report;
  expect(outside.find(({ id }) => id === 'bin')).toEqual({
    id: 'bin',
    function: 'file.directory',
    name: `${host.dir}/w/bin`,
    sls: 'core',
    checked: true,
    neededBy: ['needs', 'any'],
  });
  const { stdout } = await project.tssh(['compile', 'web1', '--state', 'app']);
  expect(stdout).toContain('only checked: file.directory bin  in core, for needs, any');
  expect(stdout).toContain('not run or checked: cmd.run bare  in core, for after-bare, any');
});

test('in a Salt tree, a saved plan, --only and a rollback leave the outside step alone', async () => {
  const { host, run } = scene(
    (dir) => `
bin: { file.directory: [name: ${dir}/bin] }
custom: { consul.external_service: [] }
asked: { test.nop: [onlyif: 'touch ${dir}/asked'] }
`,
    (dir) => `
tool: { file.managed: [name: ${dir}/tool, require: [file: ${dir}/bin]] }
other: { test.nop: [require: [test: asked]] }
`,
    'sls',
  );
  expect((await run('plan web1 --state app --only tool --out early.json')).statuses).toEqual({
    tool: 'skipped',
  });
  host.sh('mkdir w/bin');
  expect((await run('apply --plan early.json')).report.error.code).toBe('stale-plan');
  await run('plan web1 --state app --only tool --out plan.json');
  expect((await run('apply --plan plan.json')).statuses).toEqual({ tool: 'changed' });
  expect(host.sh('ls w')).toBe('bin\ntool\n');
  expect((await run('rollback')).code).toBe(0);
  expect(host.sh('ls w')).toBe('bin\n');
});

test('an outside step with a pending reaction is not right, and keeps that reaction', async () => {
  const { host, run } = scene(
    (dir) => `
conf: { file.managed: { name: ${dir}/conf } }
restart: { cmd.wait: { name: 'echo restarted >> ${dir}/log', watch: [conf] } }
reload: { cmd.wait: { name: 'echo reloaded >> ${dir}/log', listen: [conf] } }
`,
    () => 'app: { test.nop: { require: [restart] } }\nlate: { test.nop: { require: [reload] } }',
  );
  await run('apply web1 --only conf');
  expect((await run('apply web1 --state app')).statuses).toEqual({ app: 'skipped', late: 'skipped' });
  expect(host.sh('ls w')).toBe('conf\n');
  expect((await run('apply web1 --state core,app')).statuses).toEqual({
    conf: 'ok',
    restart: 'changed',
    reload: 'ok',
    app: 'ok',
    late: 'ok',
    listener_reload: 'changed',
  });
});

test("an outside step is not right by another's planned change", async () => {
  const { run } = scene(
    (dir) => `
conf: { file.managed: { name: ${dir}/etc/conf, makedirs: true } }
etc: { file.directory: { name: ${dir}/etc } }
work: { file.directory: { name: ${dir} } }
`,
    () => `
on-conf: { test.nop: { require: [conf] } }
on-etc: { test.nop: { require: [etc] } }
on-work: { test.nop: { require: [work] } }
on-either: { test.nop: { require_any: [conf, etc] } }
`,
  );
  const { statuses, steps } = await run('apply web1 --state app');
  expect(statuses).toEqual({
    'on-conf': 'skipped',
    'on-etc': 'skipped',
    'on-work': 'ok',
    'on-either': 'skipped',
  });
  expect(steps['on-either'].comment).toMatch(/succeeded\. One is conf .* Apply with --state core,app$/);
});

test('an outside step cannot give the run its environment', async () => {
  const { run } = scene(
    () => 'PROXY: { environ.setenv: { value: squid } }',
    () => `app: { cmd.run: { name: 'test "$PROXY"', require: [PROXY] } }`,
  );
  const { code, error } = await run('apply web1 --state app');
  expect(error.message).toContain('"PROXY" sets variables only for the run that it is in.');
  expect(code).toBe(2);
});
