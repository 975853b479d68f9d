import type { Host } from '../../../platform/api/host.js';
import type { RunCommand } from '../../../platform/api/operation.js';
import { quote } from '../../../platform/posix/quote.js';
import type { Pip } from './environment.js';
import type { Listed } from './requirements-file.js';

const VARIABLES = new Map([
  ['--index-url', 'PIP_INDEX_URL'],
  ['--proxy', 'PIP_PROXY'],
]);
/** These add to the lists in pip's configuration, which a variable would replace. So they go on standard input. */
const FILE_OPTIONS = new Set(['--extra-index-url', '--find-links']);
const FROM_STDIN = ['--requirement', '/dev/stdin'];

/**
 * Builds `pip install`. Options and requirements that hold a secret stay out of its arguments: they travel in variables,
 * or as lines of a requirements file on standard input.
 */
export function installCommand(
  host: Host,
  pip: Pip,
  { options, operands, listed }: { options: readonly string[]; operands: readonly string[]; listed: Listed },
): RunCommand {
  const words: string[] = [];
  const lines: string[] = [];
  const env: Record<string, string> = {};
  for (const option of options) {
    const [, name = '', value = ''] = /^([^=]*)=(.*)$/.exec(option) ?? [];
    const variable = pip.isIsolated ? undefined : VARIABLES.get(name);
    if (!host.holdsSecret(value)) words.push(option);
    else if (variable) env[variable] = value;
    else if (FILE_OPTIONS.has(name)) lines.push(`${name} ${quote(value)}`);
    else words.push(option);
  }
  const secretOperands = operands.filter((text) => host.holdsSecret(text));
  lines.push(...secretOperands);

  const needsStdin = lines.length > 0 && listed.stdin === undefined;
  const command = pip.command(
    'install',
    [...words, ...(needsStdin ? FROM_STDIN : []), ...listed.options],
    operands.filter((text) => !secretOperands.includes(text)),
  );
  // pip hands the URL of a repository to git as an argument, however it got the URL.
  const repositories = [...operands, ...listed.requirements.map(({ text }) => text)].filter((text) =>
    /\bgit\+\w+:/.test(text),
  );
  return {
    ...command,
    env: { ...command.env, ...env },
    // pip accepts a byte order mark only at the start of a file.
    stdin:
      lines.length > 0 ? [...lines, listed.stdin?.replace(/^\uFEFF/, '') ?? ''].join('\n') : listed.stdin,
    starts: ['git', ...repositories],
  };
}
