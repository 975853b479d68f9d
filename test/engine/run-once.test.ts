import { beforeEach, expect, test } from 'vitest';
import { makeLocalHost } from '../support/index.js';
import { fleetOn, statusesOf, takeLines } from './aliases.js';

const host = makeLocalHost();
const { dir } = host;
const WEB = ['web1', 'web2', 'web3'];
const log = () => takeLines(host, 'log');

// A step that failed in one test would leave its reactions pending in the next.
beforeEach(() => void host.sh(`rm -rf ${host.stateDir}-*`));

const states = ({ before = 'true', migrate = 'true', more = '' } = {}) => `
before: { cmd.run: { name: '${before}' } }
migrate:
  cmd.run: { name: 'sleep 0.2; echo {{host.name}} >>${dir}/log; ${migrate}', run_once: true, require: [before], ${more} }
after: { cmd.run: { name: echo after >>${dir}/log, onchanges: [migrate] } }
`;

test.each([
  ['all at once', '', {}, [], 'changed changed changed', 'web1 after after after'],
  ['one by one', ' --parallel 1', {}, [], 'changed changed changed', 'web1 after after after'],
  ['in batches', ' --batch 1,2', {}, [], 'changed changed changed', 'web1 after after after'],
  [
    'a slow first host',
    '',
    { before: 'test {{host.name}} != web1 || sleep 1' },
    [],
    'changed changed changed',
    'web1 after after after',
  ],
  ['the first host down', '', {}, ['web1'], 'unreachable changed changed', 'web2 after after'],
  [
    'a requisite failing on the first',
    '',
    { before: 'test {{host.name}} != web1' },
    [],
    'failed changed changed',
    'web2 after after',
  ],
  ['the step failing', '', { migrate: 'false' }, [], 'failed failed failed', 'web1'],
  [
    'a guard on the first',
    '',
    { more: 'unless: "test {{host.name}} = web1"' },
    [],
    'changed changed changed',
    '',
  ],
])('run_once with %s', async (_, flags, options, down, statuses, lines) => {
  const { json } = await fleetOn(host, WEB, states(options), down).run(`apply * --json${flags}`);
  expect([statusesOf(json), log().join(' ')]).toEqual([statuses, lines]);
  expect(json.hosts.web3.steps[1].ranOn).toBe(lines.startsWith('web2') ? 'web2' : 'web1');
});

test('hosts that lack the step are passed over, and each name and reaction runs once', async () => {
  const fleet = fleetOn(
    host,
    WEB,
    `
change: { cmd.run: { name: 'true' } }
{{#if (ne host.name "web1")}}
each: { cmd.run: { names: [echo a >>${dir}/log, echo b >>${dir}/log], run_once: true } }
tell: { cmd.wait: { name: 'echo {{host.name}} >>${dir}/log', run_once: true, listen: [change] } }
{{/if}}`,
  );
  expect([(await fleet.run('apply *')).code, log()]).toEqual([0, ['a', 'b', 'web2']]);
});

test('a dry run lists the command once, and shards are refused', async () => {
  const fleet = fleetOn(host, WEB, states());
  const { json } = await fleet.run('plan * --json');
  expect(WEB.map((name) => json.hosts[name].steps[1].operations?.length)).toEqual([1, undefined, undefined]);
  expect(json.hosts.web2.steps[1]).toMatchObject({
    status: 'changed',
    comment: 'on web1: would run the command',
  });

  const shards = await Promise.all([1, 2].map((index) => fleet.run(`apply * --shard ${index}/2`)));
  expect(shards.map(({ code }) => code)).toContain(2);
  expect(shards.map(({ stderr }) => stderr).join('')).toMatch(
    /main.yaml:\d+: "run_once" does not go with --shard/,
  );
  expect(log()).toEqual([]);
});

test('no other host runs a step whose outcome is unknown', async () => {
  const fleet = fleetOn(host, WEB, states({ migrate: `while [ -e ${dir}/closed ]; do sleep 0.1; done` }));
  host.sh('touch closed');
  const child = fleet.spawn(['apply', '*', '--json']);
  await expect.poll(() => host.sh('touch log; cat log')).not.toBe('');
  child.kill('SIGTERM');
  await child.waitFor(/Stopping/);
  child.kill('SIGTERM');
  const { json } = await child.done;
  host.sh('rm closed');
  expect(json.hosts.web1.steps[1].comment).toContain('outcome unknown');
  expect(log()).toEqual(['web1']);
});
