import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { apply, findJob, openProject } from '../../src/index.js';
import { fleetOn, statusesOf } from '../engine/aliases.js';
import { startHost } from '../lab/index.js';

const host = await startHost('debian');
const WEB = ['web1', 'web2', 'web3'];
const GREET = 'greet: { cmd.run: { name: "echo {{host.name}}" } }';

test('overlapping runs are each shown as they printed themselves, and listed by host', async () => {
  const fleet = fleetOn(host, WEB, GREET, ['web3']);
  const lines = ['apply web1,web3 --json', 'plan web* --json', 'run web2 --json -- false'];
  const runs = await Promise.all(lines.map(fleet.run));
  fleet.write('inventory/broken.yaml', '{');
  for (const { json, stdout } of runs)
    expect((await fleet.run(`jobs show ${json.job} --json`)).stdout).toBe(stdout);

  const { stdout } = await fleet.run('jobs');
  expect(stdout).toMatch(
    new RegExp(`^${runs[0].json.job} .* root +- +1 unreachable, 1 changed +apply web1,web3`, 'm'),
  );
  const { jobs } = (await fleet.run('jobs --host web2 --json')).json;
  expect(jobs.map(({ kind, hosts }) => [kind, hosts]).sort()).toEqual([
    ['apply', { changed: ['web2'] }],
    ['run', { failed: ['web2'] }],
  ]);
  const shown = await fleet.run(`jobs show ${runs[0].json.job} --host web1 --diff`);
  expect(shown.stdout).toMatch(/^by +root on [^]*│ web1\n\n1 host: 1 changed/m);
  expect((await fleet.run('jobs --limit 1 --json')).json.jobs).toHaveLength(1);
});

test.each([
  ['SIGKILL', 'unfinished'],
  ['SIGTERM', 'interrupted'],
] as const)('a run that gets %s leaves its changes on record, and is retried', async (signal, code) => {
  const name = signal.toLowerCase();
  const wait = `wait: { cmd.run: { name: 'touch /tmp/${name}; while [ -e /tmp/${name} ]; do sleep 0.1; done' } }`;
  const fleet = fleetOn(host, [name, 'later'], `${GREET}\n${wait}\ntrue: cmd.run`);
  const child = fleet.spawn(['apply', '*', '--parallel', '1', '--json']);
  await expect.poll(() => host.trySh(`test -e /tmp/${name}`).code).toBe(0);
  expect((await fleet.run('jobs --json')).json.jobs).toMatchObject([{ state: 'running' }]);
  child.kill(signal);
  if (signal === 'SIGTERM') await child.waitFor(/Stopping/);
  host.sh(`rm /tmp/${name}`);
  const { stdout } = await child.done;

  const shown = await fleet.run('jobs show --json');
  expect([shown.code, shown.json.error.code]).toEqual([0, code]);
  expect(shown.json.hosts[name].steps[0]).toMatchObject({ id: 'greet', status: 'changed' });
  expect(stdout).toBe(signal === 'SIGTERM' ? shown.stdout : '');
  expect(Object.keys((await fleet.run('plan * --retry-failed --json')).json.hosts)).toEqual([name, 'later']);
});

test('no secret is recorded, even with --show-secrets', async () => {
  const fleet = fleetOn(host, WEB, 'tell: { cmd.run: { name: "echo {{vars.token}}" } }');
  fleet.write('inventory/vars.yaml', 'defaults: { vars: { token: !command printf open%s sesame } }');
  expect((await fleet.run('apply web1 --show-secrets --json --var copy=opensesame')).stdout).toContain(
    'opensesame',
  );
  await fleet.run('apply web1 --var copy=opensesame');
  const records = readdirSync(fleet.path('.tssh/jobs')).map((name) => fleet.read(`.tssh/jobs/${name}`));
  expect(records.map((text) => [text.includes('opensesame'), text.includes('echo ********')])).toEqual([
    [false, true],
    [false, true],
  ]);
});

test('the library records its applies too', async () => {
  const { dir } = fleetOn(host, WEB, GREET);
  const report = await apply(await openProject({ dir, vars: ['a=1'] }), {
    targets: ['web1'],
    only: ['greet'],
  });
  expect(findJob(dir, report.job)).toMatchObject({
    report,
    header: { choice: { only: ['greet'], vars: ['a=1'] } },
  });
});

test('merged shards are one report with one exit code', async () => {
  const fleet = fleetOn(host, WEB, GREET, ['web2']);
  const shards = await Promise.all(
    [1, 2, 3, 4].map((index) => fleet.run(`apply * --shard ${index}/4 --json`)),
  );
  shards.forEach(({ stdout }, index) => fleet.write(`${index}.json`, stdout));
  expect(shards.filter(({ json }) => statusesOf(json) === '').map(({ code }) => code)).toContain(0);
  const { code, json } = await fleet.run('jobs merge 0.json 1.json 2.json 3.json --json');
  expect([code, json.jobs]).toEqual([3, shards.map((shard) => shard.json.job)]);
  expect(json.hosts).toEqual(Object.assign({}, ...shards.map((shard) => shard.json.hosts)));
  expect(Object.keys(json.hosts).sort()).toEqual(WEB);

  fleet.write('all.json', JSON.stringify(json));
  fleet.write('dry.json', JSON.stringify({ ...json, dryRun: true, hosts: {} }));
  fleet.write('torn.json', JSON.stringify(json).slice(0, 99));
  fleet.write('refused.json', (await fleet.run('apply nobody --json')).stdout);
  fleet.write('.tssh/jobs/20990101-000000-0000.jsonl', '{"format":2}\n');
  expect((await fleet.run('jobs')).stdout).toMatch(/20990101-000000-0000 .*unreadable .*Upgrade tssh/);
  for (const [line, message] of [
    ['merge all.json all.json', /is in both all.json and all.json/],
    ['merge all.json dry.json', /one is a dry run/],
    ['merge all.json torn.json', /torn.json is not whole JSON/],
    ['merge refused.json', /refused.json: .*nobody/],
    ['merge inventory/hosts.json', /is not a report/],
    ['show 1999', /There is no job "1999".*Expected an id that "tssh jobs" lists/],
    ['show 20', /fits 5 jobs/],
    ['show', /has format 2/],
    ['shwo', /Expected "tssh jobs", /],
  ] as const) {
    expect(await fleet.run(`jobs ${line}`)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  }
});
