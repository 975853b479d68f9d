import { join } from 'node:path';
import { expect, test } from 'vitest';
import { quoteAll } from '../../src/platform/posix/quote.js';
import { afterThisFile, cliPath, makeFolder, runProcess } from '../support/index.js';
import { GATED_STATE, makeGate, projectOnDemoServers } from './demo-servers.js';

const project = await projectOnDemoServers({ 'states/gated.yaml': GATED_STATE });
const COLOUR = /\x1b\[3\dm/;

/** Runs tssh in a real 80×24 terminal, with stdin elsewhere. */
async function inTerminal(args: string[], variables: string[] = []) {
  const socket = join(makeFolder(), 'tmux');
  const tmux = async (...words: string[]) =>
    (await runProcess('tmux', ['-u', '-S', socket, ...words], { cwd: project.dir, env: project.env })).stdout;
  const command = quoteAll(['env', ...variables, process.execPath, cliPath, ...args]);
  const script = `trap : INT; echo before; ${command} </dev/null; echo "exit $?"; read -r _`;
  await tmux('new-session', '-d', '-x', '80', '-y', '24', 'sh', '-c', script);
  afterThisFile(() => tmux('kill-server'));
  const screen = (...flags: string[]) => tmux('capture-pane', '-p', '-S', '-', ...flags);
  const shows = (pattern: RegExp) => expect.poll(() => screen(), { timeout: 90_000 }).toMatch(pattern);
  return { tmux, screen, shows };
}

const gatedApply = (gate) => ['apply', 'web*', ...project.inventory, ...gate.flags];

test('the live view shows each host at work, with CI set too, and gives way to the summary', async () => {
  const gate = makeGate();
  const { tmux, screen, shows } = await inTerminal(gatedApply(gate), ['CI=true']);
  await shows(/Applying to 2 hosts.*2 running\n\n. web1 +running +┄+ 0\/2 +cmd.run wait.*\n. web2 +running/);
  expect(await screen('-e')).toMatch(COLOUR);
  gate.open();
  await shows(/2 hosts: 2 changed.*\nexit 0/);
  expect(await screen()).toMatch(/^before\n+~ web1 +changed/);
  expect(await tmux('display', '-p', '#{cursor_flag}')).toBe('1\n');
});

test('Ctrl-C says what it is waiting for, and NO_COLOR is honoured', async () => {
  const gate = makeGate();
  const { tmux, screen, shows } = await inTerminal(gatedApply(gate), ['NO_COLOR=1']);
  await Promise.all([gate.reached('web1.in'), gate.reached('web2.in')]);
  await tmux('send-keys', 'C-c');
  await shows(/Stopping once the running steps end/);
  expect(await screen('-e')).not.toMatch(COLOUR);
  gate.open();
  await shows(/after.*skipped[^]*exit 130/);
  expect(await screen('-e')).not.toMatch(COLOUR);
});

test('a window that shrinks is redrawn to fit, and keeps its scrollback', async () => {
  const gate = makeGate();
  const { tmux, screen, shows } = await inTerminal(gatedApply(gate));
  await shows(/web2 +running/);
  await tmux('resize-window', '-x', '80', '-y', '4');
  await shows(/… 2 more: 2 running/);
  gate.open();
  await shows(/exit 0/);
  expect(await screen()).toMatch(/^before\n/);
});

test('a dumb terminal gets plain lines', async () => {
  const gate = makeGate();
  gate.open();
  const { screen, shows } = await inTerminal(gatedApply(gate), ['TERM=dumb']);
  await shows(/^web1 {2}done: changed[^]*exit 0/m);
  expect(await screen('-e')).not.toMatch(COLOUR);
});

test('the demo leaves its three summaries in the scrollback', async () => {
  const { screen, shows } = await inTerminal(['demo']);
  await shows(/exit \d/);
  expect(await screen()).toMatch(/2 hosts: 2 changed[^]*2 hosts: 2 ok[^]*2 hosts: 1 changed, 1 ok[^]*exit 0/);
  expect(await screen()).not.toContain('Applying to');
});
