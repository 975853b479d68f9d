import { type } from 'node:os';
import { expect, test } from 'vitest';
import { makeLocalHost } from '../support/index.js';
import { fleetOn, statusesOf, takeLines } from './aliases.js';

const host = makeLocalHost();
const { dir } = host;
const FIVE = ['web1', 'web2', 'web3', 'web4', 'web5'];
const VISIT = `visit: { cmd.run: { name: "echo {{host.name}} >>${dir}/log; test ! -e ${dir}/bad-{{host.name}}" } }`;
const visited = () => takeLines(host, 'log').sort();

test('each batch ends before the next starts', async () => {
  const { code, stdout } = await fleetOn(host, FIVE, VISIT).run('apply * --batch 1,40% --events');
  const story = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
    .flatMap(
      ({ type, hosts }) => ({ 'batch-started': hosts?.join('+'), 'host-finished': 'end' })[type] ?? [],
    );
  expect([code, story.join(' ')]).toEqual([0, 'web1 end web2+web3 end end web4+web5 end end']);
  expect(visited()).toEqual(FIVE);
});

test.each([
  ['--batch 1', 1, 'changed failed skipped skipped skipped'],
  ['--batch 1 --max-fail 1', 1, 'changed failed unreachable skipped skipped'],
  ['--batch 2 --max-fail 40%', 1, 'changed failed unreachable changed changed'],
  ['--parallel 1 --max-fail 0', 1, 'changed failed skipped skipped skipped'],
  ['--parallel 1', 1, 'changed failed unreachable changed changed'],
  ['--batch 1 --dry-run', 3, 'changed changed unreachable skipped skipped'],
])('with one host failing and one down, %s exits %i', async (flags, exitCode, statuses) => {
  host.sh('touch bad-web2');
  const { code, json } = await fleetOn(host, FIVE, VISIT, ['web3']).run(`apply * --json ${flags}`);
  host.sh('rm bad-web2');
  expect([code, statusesOf(json)]).toEqual([exitCode, statuses]);
  const skipped = FIVE.filter((name) => json.hosts[name].status === 'skipped');
  expect(skipped.map((name) => json.hosts[name].error.code)).toEqual(skipped.map(() => 'max-fail'));
  expect(visited().filter((name) => skipped.includes(name))).toEqual([]);
});

test('--retry-failed takes the hosts that their latest apply left wrong', async () => {
  const fleet = fleetOn(host, FIVE, VISIT, ['web3']);
  const retried = async (target = '*') =>
    Object.keys((await fleet.run(`apply ${target} --retry-failed --json`)).json.hosts);
  expect(await fleet.run('apply * --retry-failed')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/needs an earlier apply/),
  });

  host.sh('touch bad-web2');
  await fleet.run('apply * --batch 2,1 --max-fail 1');
  host.sh('rm bad-web2');
  fleet.setDown([]);
  await fleet.run('plan *');
  visited();
  expect(await retried('web1,web2')).toEqual(['web2']);
  expect(await retried()).toEqual(['web3', 'web4', 'web5']);
  expect(await fleet.run('apply * --retry-failed --quiet')).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(visited()).toEqual(FIVE.slice(1));
});

const STEPS = `
a: { cmd.run: { name: echo a >>${dir}/log } }
b: { cmd.run: { name: echo b >>${dir}/log } }
c: { cmd.run: { name: echo c >>${dir}/log, onchanges: [b] } }
d,e: { cmd.run: { name: echo d >>${dir}/log, require: [c] } }
guarded: { file.managed: { name: ${dir}/guarded, contents: new, revert_unless_reachable: 60s } }
reload: { cmd.run: { name: echo reload >>${dir}/log, onchanges: [guarded] } }
{{#if (eq host.name "web2")}}
second: { cmd.run: { name: echo second >>${dir}/log } }
{{/if}}
`;

test.each([
  ['web1 --only d,e', ['b', 'c', 'd']],
  ['web1 --only a,b', ['a', 'b']],
  ['web1 --only c --only a', ['a', 'b', 'c']],
  ['web1 --only guarded', ['reload']],
  ['web1,web2 --only second', ['second']],
  ['web1 --only [ab] --skip b', ['a']],
  ['web1 --only sls:m* --skip a,d*,reload', ['b', 'c']],
])('apply %s runs %j', async (line, steps) => {
  const { code } = await fleetOn(host, FIVE, STEPS).run(`apply ${line}`);
  expect([code, takeLines(host, 'log')]).toEqual([0, steps]);
});

test('an unknown step id exits 2, without a login unless facts may decide', async () => {
  const certain = await fleetOn(host, FIVE, STEPS, FIVE).run('apply * --only a,secnod');
  expect([certain.code, certain.stdout]).toEqual([2, '']);
  expect(certain.stderr).toContain('no selected host has a step with this id. Did you mean "second"?');

  const byFacts = fleetOn(
    host,
    FIVE,
    `${STEPS}{{#if (eq facts.kernel "${type()}")}}\ntrue: cmd.run\n{{/if}}`,
  );
  expect((await byFacts.run('apply web1 --only true')).code).toBe(0);
  expect((await byFacts.run('apply web1 --only nope')).code).toBe(2);
  expect(visited()).toEqual([]);
});
