import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import type { Command } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { absolutePath, accountName, listOf, plainText } from '../../api/arguments.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { absentThing, pathKey, presentThing, type Thing } from '../../api/things.js';
import { change, right, type Verdict } from '../../api/verdict.js';

const place = z.strictObject({
  name: plainText
    .regex(/^[a-z\d][a-z\d-]*\.(?:.*\.)?[a-z][a-z\d-]*$/i, 'must be one key, such as user.email')
    .describe('The key.'),
  repo: absolutePath.optional().describe('The repository whose configuration it is.'),
  global: z.boolean().default(false).describe("The user's own configuration instead."),
  user: accountName.optional().describe('The user who runs git.'),
});

type Place = z.output<typeof place>;

function placed<Args extends Place>(args: Args): Args {
  if (args.global === (args.repo === undefined)) return args;
  throw new ArgumentError('repo', 'Give either "repo" or "global: true".');
}

const git = ({ repo, user }: Place, ...words: string[]): Command => ({
  command: ['git', '-C', repo ?? '/', 'config', repo === undefined ? '--global' : '--local', ...words],
  runAs: user,
});

async function checkValues(args: Place, wanted: readonly string[], host: Host): Promise<Verdict> {
  const { name } = args;
  const { exitCode, stdout, stderr } = await host.inspect(git(args, '--get-all', name));
  // git exits with 1, and prints no error, when the key is not set.
  if (exitCode !== 0 && (exitCode !== 1 || stderr !== ''))
    throw new HostError(`git config failed: ${stderr.trim()}`);
  if (stdout === wanted.map((value) => `${value}\n`).join(''))
    return right(wanted.length > 0 ? 'it is set' : 'it is not set');
  const [first, ...rest] = wanted;
  const commands = [
    first === undefined ? git(args, '--unset-all', name) : git(args, '--replace-all', name, first),
    ...rest.map((value) => git(args, '--add', name, value)),
  ];
  const what = `${first === undefined ? 'unset' : 'set'} ${name}`;
  return change({
    todo: what,
    done: what,
    changes: { [name]: { old: stdout.split('\n').slice(0, -1), new: wanted } },
    operations: commands.map((command) => ({ kind: 'run', ...command })),
  });
}

/** git writes the configuration itself. A repository is spared whole, as its configuration is useless alone. */
async function managedPaths({ repo, user }: Place, host: Host): Promise<string[]> {
  if (repo !== undefined) return [host.paths.join(repo, '.git')];
  const account = await host.user(user ?? String(host.identity.uid));
  return account
    ? ['.gitconfig', '.config/git/config'].map((file) => host.paths.join(account.home, file))
    : [];
}

/** The setting that a step names. With no `values`, it is wanted absent. */
function settingOf(args: Place, values: readonly string[]): Thing {
  const { name, repo, user } = args;
  // git ignores case in the section and the variable, but not in a subsection between them.
  const folded = name.replace(/^[^.]*|[^.]*$/g, (part) => part.toLowerCase());
  const key = `${folded} ${repo === undefined ? `of ${user ?? 'root'}` : `in ${pathKey(repo)}`}`;
  const removal = { function: 'git.config_unset', args: { name, repo, user, global: args.global } };
  const thing =
    values.length > 0
      ? presentThing('git setting', key, removal, { value: values.join('\0') })
      : absentThing('git setting', key);
  return { ...thing, paths: (host) => managedPaths(args, host) };
}

export const gitConfigSet = defineState({
  name: 'git.config_set',
  summary: "A key of git's configuration has this value, or these values.",
  example: 'user.email:\n  git.config_set:\n    - value: deploy@example.org\n    - global: true\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: place
    .extend({
      value: plainText.optional().describe('Its value.'),
      multivar: z.array(plainText).min(1).optional().describe('Its values, for a key that has several.'),
    })
    .refine(
      ({ value, multivar }) => (value === undefined) !== (multivar === undefined),
      'takes "value" or "multivar"',
    ),
  prepare: placed,
  owns: (args) => [settingOf(args, listOf(args.value ?? args.multivar))],
  check: (args, host) => checkValues(args, listOf(args.value ?? args.multivar), host),
});

export const gitConfigUnset = defineState({
  name: 'git.config_unset',
  summary: "A key of git's configuration has no value.",
  example: 'http.proxy:\n  git.config_unset:\n    - global: true\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: place.extend({
    all: z.literal(true).optional().describe('Every value is removed, so this can only be true.'),
  }),
  prepare: placed,
  pruning: {
    takes: ['repo', 'user', 'global'],
    fingerprint: async (args, host) => (await host.inspect(git(args, '--get-all', args.name))).stdout,
  },
  owns: (args) => [settingOf(args, [])],
  check: (args, host) => checkValues(args, [], host),
});
