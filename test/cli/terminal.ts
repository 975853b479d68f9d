import { join } from 'node:path';
import { expect } from 'vitest';
import { quoteAll } from '../../src/platform/posix/quote.js';
import { afterThisFile, cliPath, makeFolder, runProcess, type Project } from '../support/index.js';

export const tsshCommand = (args: string[]) => quoteAll([process.execPath, cliPath, ...args]);

/** Runs a program in a real 80×24 terminal. */
export async function openTerminal({ dir, env }: Pick<Project, 'dir' | 'env'>, argv: string[]) {
  const socket = join(makeFolder(), 'tmux');
  const tmux = async (...words: string[]) =>
    (await runProcess('tmux', ['-u', '-S', socket, ...words], { cwd: dir, env })).stdout;
  await tmux('new-session', '-d', '-x', '80', '-y', '24', ...argv);
  afterThisFile(() => tmux('kill-server'));
  const screen = (...flags: string[]) => tmux('capture-pane', '-p', '-S', '-', ...flags);
  return {
    tmux,
    screen,
    shows: (pattern: RegExp) => expect.poll(() => screen(), { timeout: 90_000 }).toMatch(pattern),
    press: (...keys: string[]) => tmux('send-keys', ...keys),
  };
}

/** Runs a command line, and then says its exit code and whether it left the terminal's modes as they were. */
export function runInTerminal(project: Pick<Project, 'dir' | 'env'>, command: string) {
  const script = `trap : INT; modes=$(stty -g); echo before; ${command}; code=$?
    [ "$(stty -g)" = "$modes" ] || code=garbled; echo "exit $code"; read -r _`;
  return openTerminal(project, ['sh', '-c', script]);
}
