import { CommanderError } from 'commander';
import { InputError } from '../input/problem.js';
import type { CommandDefinition, Invocation } from './command.js';
import { buildProgram, COMMANDS } from './program.js';

export type Parsed =
  | { readonly kind: 'command'; readonly definition: CommandDefinition; readonly request: Invocation }
  /** The command line asked for help or the version, and `text` is the answer. */
  | { readonly kind: 'text'; readonly text: string };

/** Parses a command line without running it. Throws an InputError for bad usage. */
export function parseArguments(args: readonly string[], version: string): Parsed {
  const words = args.includes('--') ? args.slice(args.indexOf('--') + 1) : [];
  let text = '';
  let chosen: Parsed | undefined;
  const program = buildProgram({
    version,
    write: (more) => (text += more),
    choose: (definition, request) =>
      (chosen = { kind: 'command', definition, request: { ...request, words } }),
  });
  try {
    program.parse(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw new InputError('usage', { message: explain(error, program.args, text) });
  }
  return chosen ?? { kind: 'text', text };
}

/** Looks for `--json` without the parser, because a usage error has to be printed as JSON too. */
export function asksForJson(args: readonly string[]): boolean {
  const end = args.indexOf('--');
  return args.slice(0, end === -1 ? undefined : end).includes('--json');
}

const ANSIBLE_FLAGS = new Map([
  ['-i', '--inventory'],
  ['-u', '--user'],
  ['-e', '--var'],
  ['--extra-vars', '--var'],
  ['-K', '--ask-sudo-password'],
  ['--ask-become-pass', '--ask-sudo-password'],
]);

/** Turns commander's error into a message that says where to find help. */
function explain(error: CommanderError, [name, topic]: readonly string[], help: string): string {
  if (error.code === 'commander.help') {
    return `${topic === undefined ? 'a command is needed' : `unknown command '${topic}'`}\n\n${help}`;
  }
  const known = COMMANDS.find((command) => command.name === name);
  const example = known?.examples[0]?.[0];
  const instead = ANSIBLE_FLAGS.get(/unknown option '(-\w|--[\w-]+)/.exec(error.message)?.[1] ?? '');
  const remedy =
    error.code === 'commander.missingArgument' && example
      ? `For example: ${example}\n`
      : instead
        ? `For Ansible's flag of that name, write ${instead}.\n`
        : '';
  return `${error.message.replace(/^error: /, '')}\n${remedy}See: tssh ${known ? `${known.name} ` : ''}--help`;
}
