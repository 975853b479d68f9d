import { existsSync, rmSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { makeLocalHost } from '../support/index.js';
import { fleetOn, takeLines } from './aliases.js';

const host = makeLocalHost();
const { dir } = host;
const log = () => takeLines(host, 'log');
const appears = (name: string) => expect.poll(() => existsSync(`${dir}/${name}`)).toBe(true);
const pausedUntil = (name: string) =>
  `touch ${dir}/started; until test -e ${dir}/${name}; do sleep 0.05; done`;

beforeEach(() => void host.sh('rm -rf ./*'));

const DEPLOY = `
config: { file.managed: { name: ${dir}/config, contents: new } }
gate: { cmd.run: { name: 'false', creates: ${dir}/go } }
restart: { cmd.wait: { name: echo restart >>${dir}/log, watch: [config], require: [gate] } }
`;

async function afterFailedDeploy() {
  const fleet = fleetOn(host, ['web1'], '{}');
  fleet.write('states/deploy.yaml', DEPLOY);
  expect((await fleet.run('apply web1 --state deploy')).code).toBe(1);
  host.sh('touch go');
  const notices = async (flags = '') =>
    (await fleet.run(`apply web1 --json${flags}`)).json.hosts.web1.notices;
  return { fleet, notices };
}

test('a plain apply keeps the reaction that a failed --state left, and says how to run it', async () => {
  const { notices } = await afterFailedDeploy();
  expect(await notices()).toEqual([expect.stringMatching(/restart \(cmd.wait\) is pending.*--state deploy/)]);
  expect([await notices(' --state deploy'), log()]).toEqual([[], ['restart']]);
  expect(await notices()).toEqual([]);
});

test('a plain apply also keeps a reaction whose record a full disk left empty', async () => {
  const { notices } = await afterFailedDeploy();
  const key = host.sh('cd state-web1/owed; truncate -s 0 ./*; ls').trim();
  expect(await notices()).toEqual([expect.stringContaining(`remove owed/${key} from the state folder`)]);
  expect([await notices(' --state deploy'), log()]).toEqual([[], ['restart']]);
});

test('a pending reaction expires when its state is compiled without the step, or is gone', async () => {
  const edited = await afterFailedDeploy();
  edited.fleet.write('states/deploy.yaml', '{}');
  expect(await edited.notices(' --state deploy')).toEqual([expect.stringContaining('has expired')]);

  host.sh('rm config go');
  const removed = await afterFailedDeploy();
  rmSync(removed.fleet.path('states/deploy.yaml'));
  expect(await removed.notices(' --state main')).toEqual([]);
  expect(await removed.notices()).toEqual([expect.stringContaining('has expired')]);
});

test('a delegated trigger has its reaction recorded before it runs', async () => {
  const fleet = fleetOn(
    host,
    ['web1', 'lb1'],
    `
drain: { cmd.run: { name: '${pausedUntil('go')}', creates: ${dir}/started, delegate: lb1 } }
enable: { cmd.run: { name: echo enable >>${dir}/log, onchanges: [drain] } }`,
  );
  const killed = fleet.spawn(['apply', 'web1']);
  await appears('started');
  killed.kill('SIGKILL');
  host.sh('touch go');
  expect([(await fleet.run('apply web1 --lock-wait 60s')).code, log()]).toEqual([0, ['enable']]);
});

test('a reload that began before a newer change does not count for it', async () => {
  const states = (contents: string, gate: string) => `
config: { file.managed: { name: ${dir}/config, contents: ${contents} } }
gate: { cmd.run: { name: '${gate}' } }
reload: { cmd.wait: { name: 'cat ${dir}/config >>${dir}/log; ${pausedUntil('go')}', watch: [config], require: [gate] } }`;
  const fleet = fleetOn(host, ['web1'], states('one', 'true'));
  const hanging = fleet.spawn(['apply', 'web1']);
  await appears('started');
  await fleet.run('unlock web1');
  await hanging.done;
  fleet.write('states/main.yaml', states('two', 'false'));
  expect((await fleet.run('apply web1')).code).toBe(1);
  host.sh('touch go');
  await expect.poll(() => host.sh('cat state-web1/sessions/*.d/*.status 2>/dev/null || :')).toBe('0\n0\n');
  fleet.write('states/main.yaml', states('two', 'true'));
  expect([(await fleet.run('apply web1')).code, log()]).toEqual([0, ['one', 'two']]);
});

test.each(['onlyif', 'check_cmd'])('answers from before a slow %s are not believed after it', async (key) => {
  host.sh('echo right >file');
  const { json } = await fleetOn(
    host,
    ['web1'],
    `
slow: { test.nop: { ${key}: 'sleep 0.6; echo wrong >${dir}/file' } }
file: { file.managed: { name: ${dir}/file, contents: right } }`,
  ).run('apply web1 --json');
  expect([json.hosts.web1.steps[1].status, host.sh('cat file')]).toEqual(['changed', 'right\n']);
});

test('a step counts as changed if another writer made the rest of its change', async () => {
  host.sh('mkdir tree; echo old >tree/a; echo old >tree/b');
  const fleet = fleetOn(
    host,
    ['web1'],
    `
tree: { file.recurse: { name: ${dir}/tree, source: tree, onlyif: 'echo new >${dir}/tree/b' } }
reload: { cmd.run: { name: echo reload >>${dir}/log, onchanges: [tree] } }`,
  );
  for (const name of ['a', 'b']) fleet.write(`states/tree/${name}`, 'new\n');
  expect([(await fleet.run('apply web1')).code, log()]).toEqual([0, ['reload']]);
});
