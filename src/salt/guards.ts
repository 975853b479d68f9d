import { quoteAll } from '../platform/posix/quote.js';
import type { Node } from '../input/node.js';
import { Scalar } from '../input/value.js';

type Argv = (first: string, second: string) => readonly string[];

/** The functions of a guard's `fun:` that a shell command can stand for, each with its parameters. */
const COMMANDS = new Map<string, readonly [parameters: readonly string[], argv: Argv]>([
  ['file.file_exists', [['path'], (path) => ['test', '-f', path]]],
  ['file.directory_exists', [['path'], (path) => ['test', '-d', path]]],
  ['file.is_link', [['path'], (path) => ['test', '-L', path]]],
  ['file.contains', [['path', 'text'], (path, text) => ['grep', '-qsF', '-e', text, '--', path]]],
  ['cmd.has_exec', [['cmd'], (program) => ['command', '-v', '--', program]]],
  ['cmd.which', [['cmd'], (program) => ['command', '-v', '--', program]]],
  ['user.info', [['name'], (name) => ['id', '--', name]]],
  ['group.info', [['name'], (name) => ['getent', 'group', name]]],
  ['test.true', [[], () => ['true']]],
  ['test.false', [[], () => ['false']]],
]);

/**
 * Converts Salt's other forms of `onlyif` and `unless`, truth values and `fun:` calls, to shell commands. If a
 * call has no equivalent command, it returns the call's name.
 */
export function guardAsCommands(node: Node): Node | string {
  const command = (text: string): Node => ({ kind: 'scalar', at: node.at, scalar: Scalar.of(text) });
  if (node.kind === 'scalar') {
    const { value } = node.scalar;
    return typeof value === 'string' || value === null ? node : command(value ? 'exit 0' : 'exit 1');
  }
  if (node.kind === 'list') {
    const items = node.items.map(guardAsCommands);
    const lacking = items.find((item) => typeof item === 'string');
    return lacking ?? { ...node, items: items.filter((item) => typeof item !== 'string') };
  }
  const textOf = (part: Node | undefined): string | undefined =>
    part?.kind === 'scalar' ? part.scalar.text : undefined;
  const name = textOf(node.entries.get('fun')?.node);
  if (name === undefined) return node;
  const [parameters, argv] = COMMANDS.get(name) ?? [];
  if (!parameters || !argv) return name;
  const listed = node.entries.get('args')?.node;
  const positional = listed?.kind === 'list' ? listed.items : [];
  const values = parameters.map((parameter, index) =>
    textOf(positional[index] ?? node.entries.get(parameter)?.node),
  );
  const isStray = (key: string): boolean => !['fun', 'args', ...parameters].includes(key);
  if (
    values.includes(undefined) ||
    // Quoting would keep the shell from expanding it.
    values[0]?.startsWith('~') === true ||
    positional.length > parameters.length ||
    [...node.entries.keys()].some(isStray)
  )
    return `${name} with these arguments`;
  return command(quoteAll(argv(values[0] ?? '', values[1] ?? '')));
}
