import { expect, test } from 'vitest';
import { makeFolder } from '../support/index.js';
import { ACTS_ON_TERMINAL } from '../views/events.js';
import { GATED_STATE, makeGate, projectOnDemoServers } from './demo-servers.js';

const project = await projectOnDemoServers({
  'states/gated.yaml': GATED_STATE,
  'states/note.yaml': "note:\n  file.managed: { name: '{{vars.dir}}/{{host.name}}', contents: hello }\n",
  'states/fails.yaml': "shout:\n  cmd.run:\n    name: printf 'a\\033[2J\\rb\\nFORGED\\n' >&2; exit 3\n",
  'down.yaml': 'hosts:\n  db1: { port: 1 }\n',
  'crash.cjs': "process.on('SIGUSR2', () => { throw new TypeError('boom'); });",
});
const tssh = (...args: string[]) => project.tssh([...project.inventory, ...args]);
const down = ['--inventory', 'down.yaml'];

async function startGated(host: string, more: string[], env = {}) {
  const gate = makeGate();
  const child = project.spawn([...project.inventory, 'apply', host, ...gate.flags, ...more], { env });
  await gate.reached(`${host}.in`);
  return { gate, child };
}

test('plan, apply and a quiet apply report a change, make it, and fall silent', async () => {
  const note = ['web*', '--state', 'note', '--var', `dir=${makeFolder()}`, '--detailed-exit-code'];
  const plan = await tssh('plan', ...note);
  expect(plan.code).toBe(4);
  expect(plan.stdout).toMatch(/│ \+hello\n[^]*→ [^]*2 hosts: 2 would change/);

  const apply = await tssh('apply', ...note);
  expect(apply).toMatchObject({ code: 4, stderr: '' });
  expect(apply.stdout).toMatch(/^web2 {2}changed {2}file.managed note[^]*2 hosts: 2 changed/m);
  expect(apply.stdout).not.toContain('+hello');

  expect(await tssh('apply', ...note, '--quiet')).toEqual({ code: 0, stdout: '', stderr: '' });
});

test("a failed step exits 1 ahead of an unreachable host, and a host's output stays text", async () => {
  const { code, stdout } = await tssh('apply', '*', '--state', 'fails', ...down);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^! db1 {2}unreachable[^]*^✗ web1, web2 {2}failed[^]*│ a\\x1b\[2J\\rb\n +│ FORGED/m);
  expect(stdout).not.toMatch(ACTS_ON_TERMINAL);
});

test('ping and facts exit 3 for an unreachable host and still report the others', async () => {
  const [ping, facts] = await Promise.all([tssh('ping', '*', ...down), tssh('facts', '*', ...down)]);
  expect([ping.code, facts.code]).toEqual([3, 3]);
  expect(ping.stdout).toMatch(/^✓ web1 +ok[^]*^! db1 +unreachable[^]*3 hosts: 1 unreachable, 2 ok/m);
  expect(facts.stdout).toMatch(/^✓ web1 +ok[^]*^ +kernel +\w+$[^]*^! db1 +unreachable/m);
});

test('a closed pipe does not stop a run', async () => {
  const { gate, child } = await startGated('web1', []);
  child.stdout.destroy();
  gate.open();
  expect(await child.done).toMatchObject({ code: 0, stderr: '' });
  expect(gate.has('web1.after')).toBe(true);
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
] as const)('%s waits for the running step, starts no other and exits %i', async (signal, code) => {
  const { gate, child } = await startGated('web1', ['--json']);
  child.kill(signal);
  await child.waitFor(/Stopping/);
  gate.open();
  const result = await child.done;
  expect(result.code).toBe(code);
  expect(result.json.error.code).toBe('interrupted');
  expect(result.json.hosts.web1.steps).toMatchObject([{ status: 'changed' }, { status: 'skipped' }]);
  expect(gate.has('web1.after')).toBe(false);
});

test('a second signal leaves the step to finish on its host', async () => {
  const { gate, child } = await startGated('web2', ['--json']);
  child.kill('SIGINT');
  await child.waitFor(/Stopping/);
  child.kill('SIGINT');
  const result = await child.done;
  expect(result.code).toBe(130);
  expect(result.json.hosts).toHaveProperty('web2');
  expect(gate.has('web2.out')).toBe(false);
  gate.open();
  await gate.reached('web2.out');
});

test('an exception that nothing catches still ends in a report, and in no stack trace', async () => {
  const { gate, child } = await startGated('db1', ['--json'], { NODE_OPTIONS: '--require ./crash.cjs' });
  child.kill('SIGUSR2');
  const result = await child.done;
  gate.open();
  expect(result.code).toBe(1);
  expect(result.json).toMatchObject({ error: { code: 'internal' }, hosts: { db1: {} } });
  expect(result.stderr).toContain('Unexpected failure: boom');
  expect(result.stdout + result.stderr).not.toContain('crash.cjs');
});
