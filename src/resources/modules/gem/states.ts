import { z } from 'zod';
import { requirePlace, requireProgram } from '../../../platform/api/command-context.js';
import type { Host } from '../../../platform/api/host.js';
import type { Command } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { accountName, plainText } from '../../api/arguments.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { cannot, change, right } from '../../api/verdict.js';
import { isRequirement, meets } from './versions.js';

const KIND = 'gem';
const NAME = /^\w[\w.-]*$/;
/** RubyGems names a file NAME-VERSION.gem, or NAME-VERSION-PLATFORM.gem. */
const FILE = /^\/(?:.*\/)?(\w[\w.-]*?)-(\d+(?:\.[\dA-Za-z]+)*)(?:-[a-z][^/]*)?\.gem$/;

const placeArguments = z.strictObject({
  gem_bin: plainText
    .regex(/^[^-]/, 'must be a path or a program')
    .optional()
    .describe('The `gem` of another Ruby.'),
  user: accountName.optional().describe('The user to run it as.'),
});

type Place = z.output<typeof placeArguments>;

const gem = ({ gem_bin: program = 'gem', user }: Place, ...words: string[]): Command => ({
  command: [program, ...words],
  runAs: user,
});

const keyOf = (name: string, { gem_bin: program, user }: Place): string =>
  [name, program && `in ${program}`, user && `of ${user}`].filter(Boolean).join(' ');

/** A gem's installed versions. A default gem is part of Ruby, and cannot be removed. */
async function versionsOf(
  name: string,
  place: Place,
  host: Host,
): Promise<{ version: string; isDefault: boolean }[]> {
  const command = gem(place, 'list', '--local');
  const { exitCode, stdout, stderr } = await host.inspect(command);
  if (exitCode !== 0) {
    await Promise.all([requireProgram(host, place.gem_bin ?? 'gem', 'ruby'), requirePlace(host, command)]);
    throw new HostError(`gem list failed: ${stderr.trim().slice(-1000)}`);
  }
  // A line reads "json (2.7.1 x86_64-linux, default: 2.6.1)".
  const line = stdout.split('\n').find((each) => each.startsWith(`${name} (`)) ?? '';
  return [...line.slice(name.length).matchAll(/[(,] ?(default: )?([^ ,)]+)/g)].map(
    ([, mark, version = '']) => ({
      version,
      isDefault: mark !== undefined,
    }),
  );
}

const shown = (versions: readonly { version: string }[]): string | null =>
  versions.map(({ version }) => version).join(', ') || null;

const url = z
  .string()
  .regex(/^[a-z]+:\/\/[^\s\p{Cc}]+$/u, 'must be a URL')
  .optional();

export const gemInstalled = defineState({
  name: 'gem.installed',
  summary: 'A Ruby gem is installed, in a version that meets the requirement. Its other versions stay.',
  example: "puma:\n  gem.installed:\n    - version: '~> 6.4'\n",
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: plainText.describe('The gem, or the path of a file NAME-VERSION.gem on the host.'),
    version: z
      .string()
      .refine(isRequirement, 'must be a version, or a requirement such as "~> 1.2"')
      .optional()
      .describe('A version, or a requirement such as `~> 1.2, != 1.2.5`.'),
    ...placeArguments.shape,
    source: url.describe('A further server of gems.'),
    proxy: url.describe('A proxy for `gem`.'),
    pre_releases: z.boolean().optional().describe('Take pre-releases too.'),
    rdoc: z.boolean().optional().describe('Generate RDoc documentation.'),
    ri: z.boolean().optional().describe('Generate documentation for `ri`.'),
  }),
  prepare(args) {
    const [, gemName = args.name, fileVersion] = FILE.exec(args.name) ?? [];
    if (!NAME.test(gemName))
      throw new ArgumentError(
        'name',
        `"${args.name}" is neither the name of a gem nor the absolute path of a file NAME-VERSION.gem.`,
      );
    return { ...args, gemName, requirement: fileVersion ?? args.version };
  },
  owns(args) {
    const { gemName: name, user } = args;
    // A stored removal may not name a program.
    const removal = args.gem_bin ? undefined : { function: 'gem.removed', args: { name, user } };
    const exists = async (host: Host): Promise<boolean> => (await versionsOf(name, args, host)).length > 0;
    return [{ ...presentThing(KIND, keyOf(name, args), removal), exists }];
  },
  async check(args, host) {
    const { gemName, requirement, source, proxy } = args;
    const installed = await versionsOf(gemName, args, host);
    const met = installed.find(({ version }) => requirement === undefined || meets(version, requirement));
    if (met) return right(`${gemName} ${met.version} is installed`);
    const documents = (['rdoc', 'ri'] as const).filter((kind) => args[kind]).join(',');
    // A URL with a password travels as a configuration file on standard input, and a proxy's in variables.
    const hidesSource = source !== undefined && (source.includes('@') || host.holdsSecret(source));
    const options = [
      documents ? `--document=${documents}` : '--no-document',
      ...(args.version === undefined ? [] : [`--version=${args.version}`]),
      ...(args.pre_releases ? ['--prerelease'] : []),
      ...(source === undefined || hidesSource ? [] : [`--source=${source}`]),
    ];
    const what = [gemName, requirement].filter(Boolean).join(' ');
    return change({
      todo: `install ${what}`,
      done: `installed ${what}`,
      changes: { [gemName]: { old: shown(installed), new: requirement ?? 'installed' } },
      operations: [
        {
          kind: 'run',
          ...gem(args, 'install', args.name, ...options),
          env: {
            ...(proxy && { http_proxy: proxy, https_proxy: proxy }),
            ...(hidesSource && { GEMRC: '/dev/stdin' }),
          },
          stdin: hidesSource ? `install: ${JSON.stringify(`--source=${source}`)}\n` : undefined,
          uninterruptible: true,
        },
      ],
    });
  },
});

export const gemRemoved = defineState({
  name: 'gem.removed',
  summary: 'No version of a Ruby gem is installed. The step fails if another gem depends on it.',
  example: 'unicorn: gem.removed\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: z.string().regex(NAME, 'must be the name of a gem').describe('The gem.'),
    ...placeArguments.shape,
  }),
  owns: (args) => [absentThing(KIND, keyOf(args.name, args))],
  pruning: { takes: ['user'] },
  async check(args, host) {
    const { name } = args;
    const installed = await versionsOf(name, args, host);
    if (installed.length === 0) return right('not installed');
    if (installed.some(({ isDefault }) => isDefault))
      return cannot(`${name} is part of Ruby itself, and cannot be removed.`);
    const command = gem(args, 'uninstall', name, '--all', '--executables', '--abort-on-dependent');
    return change({
      todo: `remove ${name}`,
      done: `removed ${name}`,
      changes: { [name]: { old: shown(installed), new: null } },
      operations: [{ kind: 'run', ...command, uninterruptible: true }],
    });
  },
});
