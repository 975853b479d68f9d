import type { Command, CommandOutput } from '../../api/operation.js';
import type { Ask, Probe } from '../../api/probe.js';
import { launchOf, seconds, type ShellLogin } from './command-script.js';
import { queryOutput, queryScript } from './query.js';
import { quote, quoteAll } from '../quote.js';

/** A step need not have a `timeout`, and a check that hangs would block the whole host. */
const TIMEOUT_MS = 120_000;

/** Keyed by a call of tssh_try, as shell text. */
const inspection: Probe<CommandOutput> = {
  script: (calls) => calls.map((call) => `${queryScript([])} ${call}`).join('\n'),
  parse: (printed, calls) => calls.map((_, index) => queryOutput(printed, index)),
};

export function inspect(ask: Ask, command: Command, login: ShellLogin): Promise<CommandOutput> {
  const { launcher, script } = launchOf(command, login);
  const run = command.stdoutLimit ? `tssh_try_bounded ${command.stdoutLimit}` : 'tssh_try';
  return ask({
    probe: inspection,
    key: `${run} ${seconds(TIMEOUT_MS)} ${quote(quoteAll(launcher))} ${script}`,
  });
}

export const program: Probe<boolean> = {
  // `hash -r` clears the shell's cache of program paths, which would still list a program that has been
  // removed.
  script: (names) =>
    ['hash -r', ...names.map((name) => `command -v ${quote(name)} 2>/dev/null; tssh_field`)].join('\n'),
  parse: ({ fields }, names) => names.map((_, index) => Boolean(fields[index]?.length)),
};
