import type { CommandOutput } from '../../platform/api/operation.js';
import {
  checkTextLength,
  defineFunction,
  PyDict,
  PyError,
  PyFunction,
  iterate,
  str,
  type Keywords,
  type PyValue,
} from '../../python/index.js';
import { splitWords } from '../../python/shlex.js';
import { asDict } from '../dicts.js';
import { connectedHost, type Minion } from '../minion.js';
import { PillarGrains } from '../pillar-grains.js';

/** Arguments that tssh ignores. They control Salt's logging, or ask for what happens anyway. */
const WITHOUT_EFFECT = [
  'output_loglevel',
  'ignore_retcode',
  'saltenv',
  'use_vt',
  'reset_system_locale',
  'quiet',
];
const TAKEN = new Set([
  'cmd',
  'cwd',
  'env',
  'runas',
  'shell',
  'python_shell',
  'stdin',
  'rstrip',
  'prepend_path',
  'success_retcodes',
  ...WITHOUT_EFFECT,
]);

function environmentOf(written: PyValue): Record<string, string> {
  const dicts = written instanceof PyDict ? [written] : iterate(written).map((item) => asDict(item, '"env"'));
  return Object.fromEntries(
    dicts.flatMap((dict) => dict.entries().map(([key, value]) => [str(key), str(value)])),
  );
}

/** A shell reads a command that is text, unless `python_shell` is False. As in Salt, Windows never splits one. */
function commandOf(written: PyValue, keywords: Keywords, minion: Minion): string | string[] {
  if (Array.isArray(written)) return written.map(str);
  const text = str(written);
  const isWindows = minion.facts?.['kernel'] === 'Windows' && !minion.asksController;
  if (keywords.get('python_shell') === false && !isWindows) {
    const words = splitWords(text, false);
    if (!words?.length) throw new PyError('The command is empty, or lacks a closing quote.');
    return words;
  }
  if (minion.grains instanceof PillarGrains) minion.grains.checkShellText(text);
  return text;
}

async function run(
  minion: Minion,
  name: string,
  args: readonly PyValue[],
  keywords: Keywords,
): Promise<CommandOutput> {
  const stray = [...keywords.keys()].find((key) => !TAKEN.has(key));
  if (stray !== undefined)
    throw new PyError(`The argument "${stray}" of ${name} is not supported in a template.`);
  const [command = keywords.get('cmd'), cwd = keywords.get('cwd'), ...more] = args;
  if (command === undefined || more.length > 0)
    throw new PyError(`${name} takes a command, and all else by keyword.`);
  const text = (value: PyValue = null): string | undefined => (value === null ? undefined : str(value));
  const env = keywords.get('env') ?? null;
  const output = await connectedHost(minion, name).inspect({
    command: commandOf(command, keywords, minion),
    cwd: text(cwd),
    env: env === null ? undefined : environmentOf(env),
    prependPath: text(keywords.get('prepend_path')),
    runAs: text(keywords.get('runas')),
    shell: text(keywords.get('shell')),
    stdin: text(keywords.get('stdin')),
  });
  checkTextLength(output.stdout.length + output.stderr.length);
  const successes = [keywords.get('success_retcodes') ?? []].flat();
  return successes.includes(output.exitCode) ? { ...output, exitCode: 0 } : output;
}

type Pick = (output: CommandOutput, trim: (text: string) => string) => PyValue;

const both: Pick = ({ stdout, stderr }, trim) => trim(stdout + stderr);
const RESULTS: Record<string, Pick> = {
  run: both,
  shell: both,
  run_stdout: ({ stdout }, trim) => trim(stdout),
  run_stderr: ({ stderr }, trim) => trim(stderr),
  retcode: ({ exitCode }) => exitCode,
  run_all: ({ exitCode, stdout, stderr }, trim) =>
    new PyDict([
      ['retcode', exitCode],
      ['stdout', trim(stdout)],
      ['stderr', trim(stderr)],
    ]),
};

export function commandFunctions(minion: Minion): PyFunction[] {
  const which = async (name: string, program: PyValue): Promise<string | null> => {
    const host = connectedHost(minion, name);
    const finder =
      host.facts['kernel'] === 'Windows' ? ['where.exe'] : ['sh', '-c', 'command -v -- "$1"', 'sh'];
    const { exitCode, stdout } = await host.query([...finder, str(program)]);
    return exitCode === 0 ? (stdout.split(/\r?\n/)[0] ?? null) : null;
  };
  return [
    ...Object.entries(RESULTS).map(
      ([name, pick]) =>
        new PyFunction(`cmd.${name}`, async (args, keywords) =>
          pick(await run(minion, `cmd.${name}`, args, keywords), (text) =>
            keywords.get('rstrip') === false ? text : text.trimEnd(),
          ),
        ),
    ),
    defineFunction('cmd.has_exec', ['cmd'], ([program]) =>
      connectedHost(minion, 'cmd.has_exec').hasProgram(str(program)),
    ),
    defineFunction('cmd.which', ['cmd'], ([program]) => which('cmd.which', program)),
    defineFunction('cmd.which_bin', ['cmds'], async ([programs]) => {
      const found = await Promise.all(iterate(programs).map((program) => which('cmd.which_bin', program)));
      return found.find((path) => path !== null) ?? null;
    }),
  ];
}
