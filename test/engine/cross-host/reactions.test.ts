import { expect, test } from 'vitest';
import { file, gate, say, stackOf } from './stack.js';

const reload = (more = {}) => ({
  'cmd.wait': { name: 'echo reload >>DIR/log', watch: [{ hosts: 'ca', id: 'pem' }], ...more },
});

test("a step reacts once to each of another host's changes, and old stamps are removed", async () => {
  const stack = stackOf({ ca: { pem: file('pem', 'one'), other: file('other') }, web: { reload: reload() } });
  for (const contents of ['one', 'two']) {
    stack.setState('ca', { pem: file('pem', contents), other: file('other', contents) });
    await stack.apply();
    await stack.apply();
    expect(stack.log()).toBe('reload');
  }
  expect(stack.host.sh('ls state-ca/stamps state-web/owed | grep -c changed')).toBe('1\n');
});

test('a host that was not a target, was down or failed reacts in its next run, even without the other host', async () => {
  const stack = stackOf({ ca: { pem: file('pem', 'one') }, web: { reload: reload() } });
  await stack.apply('ca');
  expect((await stack.apply('web', { dryRun: true })).step('web', 'reload').comment).toContain(
    'owed since job',
  );
  await stack.apply('web');
  expect(stack.log()).toBe('reload');

  stack.setState('ca', { pem: file('pem', 'two') });
  stack.setDown(['web']);
  await stack.apply();
  stack.setDown([]);
  stack.setState('web', { gate: gate(), reload: reload({ require: ['gate'] }) });
  await stack.apply();
  stack.host.sh('touch go');
  await stack.apply();
  await stack.apply();
  expect(stack.log()).toBe('reload');
});

test('a rollback is a change that other hosts react to', async () => {
  const stack = stackOf({ ca: { pem: file('pem') }, web: { reload: reload({ watch: [{ hosts: 'ca' }] }) } });
  await stack.run('apply *');
  const { json } = await stack.run('rollback --host ca --json');
  expect(json.hosts.ca.notices).toEqual([expect.stringContaining('react in their next apply')]);
  await stack.apply('web');
  await stack.apply('web');
  expect(stack.log()).toBe('reload reload');
});

test('later hosts react to a run_once change although the first host then failed, and a new host does not', async () => {
  const state = (name: string) => ({
    migrate: { 'cmd.run': { name: 'touch DIR/migrated', creates: 'DIR/migrated', run_once: true } },
    gate: gate(),
    restart: say(name, { onchanges: ['migrate'], require: ['gate'] }),
  });
  const stack = stackOf({ web1: state('web1'), web2: state('web2'), web3: state('web3') });
  await stack.apply('web1,web2', { batch: 1 });
  stack.host.sh('touch go');
  await stack.apply('*', { batch: 1 });
  expect(stack.log()).toBe('web1 web2');
  await stack.apply();
  expect(stack.log()).toBe('');
});

test('a tree without such reactions writes no stamps', async () => {
  const stack = stackOf({
    db: { data: file('data') },
    web: { app: say('app', { require: [{ hosts: 'db' }] }) },
  });
  await stack.apply();
  expect(stack.host.sh('find . -name stamps')).toBe('');
});
