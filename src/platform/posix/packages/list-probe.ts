import type { CommandOutput } from '../../api/operation.js';
import type { PackageFile, Repositories } from '../../api/packages.js';
import { HostError, type Probe } from '../../api/probe.js';
import { stripComments } from '../../shell/strip-comments.js';
import { queryOutput, queryScript } from '../commands/query.js';
import type { Argv } from './transaction.js';

/** One program that answers for many names at once. */
interface ListQuery<Answer> {
  argv(names: readonly string[], repositories: Repositories): Argv;
  /** Shell functions that `argv` may call. */
  readonly functions?: string;
  /** Whether the output is a valid answer although the exit code is not 0. */
  answers?(output: CommandOutput): boolean;
  read(stdout: string): (name: string) => Answer;
}

export const listKey = (name: string, { from, enable, disable }: Repositories = {}): string =>
  JSON.stringify([name, JSON.stringify({ from, enable, disable })]);

/** Builds a probe of the package lists, with one process for each choice of repositories. Keyed by `listKey`. */
export const listProbe = <Answer>(query: ListQuery<Answer>): Probe<Answer> => ({
  script: (keys) =>
    [...groupsOf(keys)]
      .map(([choice, names]) => queryScript(query.argv(names, JSON.parse(choice) as Repositories)))
      // A manager may rewrite its caches while it reads, and those must stay readable by all users.
      .map((script) => `(umask 022; ${stripComments(query.functions ?? '')}\n${script})`)
      .join('\n'),
  parse(printed, keys) {
    const readers = new Map(
      [...groupsOf(keys).keys()].map((choice, index) => {
        const output = queryOutput(printed, index);
        if (output.exitCode !== 0 && !query.answers?.(output)) throw unreadableLists(output);
        return [choice, query.read(output.stdout)];
      }),
    );
    return keys.map(partsOf).map(([name, choice]) => readers.get(choice)?.(name) as Answer);
  },
});

const partsOf = (key: string): [name: string, choice: string] => JSON.parse(key) as [string, string];

function groupsOf(keys: readonly string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const [name, choice] of keys.map(partsOf)) groups.set(choice, [...(groups.get(choice) ?? []), name]);
  return groups;
}

const unreadableLists = ({ exitCode, stdout, stderr }: CommandOutput): HostError =>
  new HostError(
    `Cannot read the package lists (exit ${String(exitCode)}): ${(stderr || stdout).trim().slice(-1000)}`,
  );

/** Keyed by path. The program prints the name and the version of a package file. */
export const fileProbe = (argv: Argv): Probe<CommandOutput> => ({
  script: (files) => files.map((file) => queryScript([...argv, file])).join('\n'),
  parse: (printed, files) => files.map((_, index) => queryOutput(printed, index)),
});

export function packageIn(path: string, { exitCode, stdout, stderr }: CommandOutput): PackageFile {
  const [name, version] = stdout.trim().split(' ');
  if (exitCode === 0 && name && version) return { name, version };
  throw new HostError(`${path} is not a package for this host: ${stderr.trim().slice(-1000)}`);
}
