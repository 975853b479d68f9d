import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFolder } from '../support/index.js';
import { GATED_STATE, makeGate, projectOnDemoServers } from './demo-servers.js';
import { openTerminal, runInTerminal, tsshCommand } from './terminal.js';

const project = await projectOnDemoServers({
  'states/gated.yaml': GATED_STATE,
  'states/talking.yaml': `
conf:
  file.managed: { name: '{{vars.gate}}/{{host.name}}.conf', contents: 'workers = 4' }
build:
  cmd.run:
    name: seq 100; echo now on {{host.name}}; while [ -e closed ]; do sleep 0.1; done
    cwd: '{{vars.gate}}'
`,
  'states/conf.yaml': `conf: { file.managed: { name: '{{vars.dir}}/conf', contents: new } }`,
});
const COLOUR = /\x1b\[3\dm/;
const AT_WORK = /web1 .* 0\/2 +wait.*\n.*web2 .* 0\/2 +wait/;

const gatedApply = (gate, ...more: string[]) =>
  tsshCommand(['apply', 'web*', ...project.inventory, ...gate.flags, ...more]);
const modes = (tmux) => tmux('display', '-p', '#{cursor_flag} #{alternate_on} #{wrap_flag}');

test('with stdin elsewhere and CI set, the view shows each host at work, and gives way to the summary', async () => {
  const gate = makeGate();
  const { tmux, screen, shows } = await runInTerminal(project, `CI=true ${gatedApply(gate)} </dev/null`);
  await shows(AT_WORK);
  expect(await screen()).toMatch(/^before\nApplying to 2 hosts.*\n2 running/);
  expect(await screen('-e')).toMatch(COLOUR);
  gate.open();
  await shows(/2 hosts: 2 changed.*\nexit 0/);
  expect(await screen()).toMatch(/^before\n~ web1\S* .*changed/);
  expect(await modes(tmux)).toBe('1 0 1\n');
});

test('output shows with no key pressed; keys open it and a diff; the view then closes by itself', async () => {
  const gate = makeGate();
  const args = ['apply', 'web*', ...project.inventory, '--state', 'talking', ...gate.flags.slice(2)];
  const { tmux, screen, shows, press } = await runInTerminal(project, tsshCommand(args));
  await shows(/build › now on web1.*\n.*build › now on web2/);
  await press('Down', 'Enter', 'Enter');
  await shows(/web2 › build[^]*│ 100\n│ now on web2/);
  await press('Home');
  await shows(/│ 1\n│ 2\n/);
  await press('Escape');
  await shows(/1 of 2 steps/);
  await press('/', 'q');
  await shows(/Nothing matches/);
  await press('BSpace', 'conf', 'Enter', 'Enter');
  await shows(/│ \+workers = 4/);
  gate.open();
  await shows(/2 hosts: 2 changed.*\nexit 0/);
  expect(await screen()).not.toMatch(/Applying to|workers = 4/);
  expect(await modes(tmux)).toBe('1 0 1\n');
});

test('Ctrl-C says what it is waiting for, and NO_COLOR is honoured', async () => {
  const gate = makeGate();
  const { screen, shows, press } = await runInTerminal(project, `NO_COLOR=1 ${gatedApply(gate)}`);
  await Promise.all([shows(AT_WORK), gate.reached('web1.in'), gate.reached('web2.in')]);
  await press('C-c');
  await shows(/Stopping once the running steps end/);
  expect(await screen('-e')).not.toContain('\x1b');
  gate.open();
  await shows(/after.*skipped[^]*exit 130/);
  expect(await screen('-e')).not.toMatch(COLOUR);
});

test('a second q leaves the steps running, and restores the terminal from a full page', async () => {
  const gate = makeGate();
  const { tmux, shows, press } = await runInTerminal(project, gatedApply(gate));
  await Promise.all([shows(AT_WORK), gate.reached('web1.in'), gate.reached('web2.in')]);
  await press('?');
  await shows(/Keys\n/);
  await press('q', 'q');
  await shows(/^before\n[^]*exit 130/);
  expect(await modes(tmux)).toBe('1 0 1\n');
  expect(gate.has('web1.out')).toBe(false);
  gate.open();
  await Promise.all([gate.reached('web1.out'), gate.reached('web2.out')]);
});

test('a window that shrinks is redrawn to fit, and keeps its scrollback', async () => {
  const gate = makeGate();
  const { tmux, screen, shows } = await runInTerminal(project, gatedApply(gate));
  await shows(AT_WORK);
  await tmux('resize-window', '-x', '80', '-y', '5');
  await shows(/1–1 of 2/);
  await tmux('resize-window', '-x', '50', '-y', '30');
  await shows(/web1 +0\/2 +wait.*\n.*web2 +0\/2/);
  gate.open();
  await shows(/exit 0/);
  expect(await screen()).toMatch(/^before\n/);
  expect(await screen()).not.toContain('Applying to');
});

test('Ctrl-Z gives the shell its terminal back, and fg the view', async () => {
  const gate = makeGate();
  project.write('run', gatedApply(gate));
  const { tmux, shows, press } = await openTerminal(project, ['bash', '--norc']);
  await press('sh run', 'Enter');
  await shows(/❯ . web1 .*wait/);
  await press('C-z');
  await shows(/Stopped/);
  expect(await modes(tmux)).toBe('1 0 1\n');
  await press('fg', 'Enter');
  await shows(/❯ . web1/);
  await press('j');
  await shows(/❯ . web2/);
  gate.open();
  await shows(/2 hosts: 2 changed/);
});

test('a run in the background, as under timeout, is not stopped for touching the keyboard', async () => {
  const gate = makeGate();
  const { shows } = await runInTerminal(project, `timeout 600 ${gatedApply(gate)}`);
  await shows(AT_WORK);
  gate.open();
  await shows(/exit 0/);
});

test('a dumb terminal gets plain lines', async () => {
  const gate = makeGate();
  gate.open();
  const { screen, shows } = await runInTerminal(project, `TERM=dumb ${gatedApply(gate)}`);
  await shows(/^web1 {2}done: changed[^]*exit 0/m);
  expect(await screen('-e')).not.toMatch(COLOUR);
});

test.each([
  [['y', 'Enter'], 0, 'new\n'],
  [['Enter'], 1, 'old\n'],
  [['C-d'], 1, 'old\n'],
  [['C-c'], 130, 'old\n'],
])('--confirm shows the plan and asks; %j exits %i', async (keys, code, content) => {
  const dir = makeFolder({ conf: 'old\n' });
  const args = ['apply', 'web1', '--confirm', ...project.inventory, '--state', 'conf', '--var', `dir=${dir}`];
  const { shows, press } = await runInTerminal(project, tsshCommand(args));
  await shows(/│ -old\n +│ \+new\n[^]*Apply these changes to 1 host\? \[y\/N\]/);
  expect(readFileSync(join(dir, 'conf'), 'utf8')).toBe('old\n');
  await press(...keys);
  await shows(new RegExp(`exit ${code}\n`));
  expect(readFileSync(join(dir, 'conf'), 'utf8')).toBe(content);
});

test('--confirm does not apply a state that was edited at its prompt', async () => {
  const dir = makeFolder({ conf: 'old\n' });
  const state = (text: string) => `conf: { file.managed: { name: '${dir}/conf', contents: ${text} } }`;
  project.write('states/edited.yaml', state('reviewed'));
  const args = ['apply', 'web1', '--confirm', ...project.inventory, '--state', 'edited'];
  const { shows, press } = await runInTerminal(project, tsshCommand(args));
  await shows(/\[y\/N\]/);
  project.write('states/edited.yaml', state('unreviewed'));
  await press('y', 'Enter');
  await shows(/conf \(file\.managed\) has other arguments[^]*exit 1\n/);
  expect(readFileSync(join(dir, 'conf'), 'utf8')).toBe('old\n');
});

test('--confirm asks nothing when nothing would change, and is refused without a terminal', async () => {
  const dir = makeFolder({ conf: 'new\n' });
  const args = ['apply', 'web1', '--confirm', ...project.inventory, '--state', 'conf', '--var', `dir=${dir}`];
  const { shows } = await runInTerminal(project, tsshCommand(args));
  await shows(/1 host: 1 ok.*\nexit 0/);
  expect(await project.tssh(args, { input: 'y\n' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs a terminal'),
  });
});

test('the demo leaves its three summaries in the scrollback', async () => {
  const { screen, shows } = await runInTerminal(project, tsshCommand(['demo']));
  await shows(/exit \d/);
  expect(await screen()).toMatch(/3 hosts: 3 changed[^]*3 hosts: 3 ok[^]*3 hosts: 1 changed, 2 ok[^]*exit 0/);
  expect(await screen()).not.toContain('Applying to');
});
