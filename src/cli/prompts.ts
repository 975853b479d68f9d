import { isatty } from 'node:tty';
import { InputError } from '../input/problem.js';
import type { Prompter } from '../transport/operator.js';
import type { RunView } from '../views/run/view.js';
import type { Context } from './command.js';

/** Whatever is drawing on the terminal, and must make way for a question. */
let activeView: Pick<RunView, 'suspend'> | undefined;

export function setActiveView(view: Pick<RunView, 'suspend'> | undefined): void {
  activeView = view;
}

/** Undefined without a terminal. */
export function terminalPrompter({ stderr, stop }: Pick<Context, 'stderr' | 'stop'>): Prompter | undefined {
  if (!isatty(0) || !isatty(2)) return undefined;
  // A real signal would take a moment, in which the run would go on as if the answer had been no.
  const interrupt = (): void => void process.emit('SIGINT', 'SIGINT');
  async function ask(question: string, hidden: boolean): Promise<string | undefined> {
    const { askLine } = await import('../views/prompt.js');
    const work = (): Promise<string | undefined> =>
      askLine(question, hidden, { input: process.stdin, output: stderr, signal: stop, interrupt });
    return activeView ? activeView.suspend(work) : work();
  }
  return {
    hidden: (question) => ask(question, true),
    confirm: async (question) => /^y(?:es)?$/i.test((await ask(`${question} [y/N] `, false))?.trim() ?? ''),
  };
}

export async function askSudoPassword(prompter: Prompter | undefined): Promise<string> {
  const password = await prompter?.hidden('Password for sudo: ');
  if (password) return password;
  const message = prompter
    ? 'No password for sudo was given.'
    : '--ask-sudo-password needs a terminal. Without one, set "sudo_password: !env NAME" in the inventory.';
  throw new InputError('usage', { message });
}
