import { isatty } from 'node:tty';
import { InputError } from '../input/problem.js';
import type { Prompter } from '../transport/operator.js';
import type { RunView } from '../views/run/view.js';
import type { Context } from './command.js';

/** The view that is drawing on the terminal. It is suspended while a prompt waits for its answer. */
let activeView: Pick<RunView, 'suspend'> | undefined;

export function setActiveView(view: Pick<RunView, 'suspend'> | undefined): void {
  activeView = view;
}

/** Returns a prompter that asks on the terminal, or undefined if stdin or stderr is not a terminal. */
export function terminalPrompter({ stderr, stop }: Pick<Context, 'stderr' | 'stop'>): Prompter | undefined {
  if (!isatty(0) || !isatty(2)) return undefined;
  // Call the SIGINT handlers directly. A real signal arrives a moment later, and until then the run would continue
  // as if the user had answered no.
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
