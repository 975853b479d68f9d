import satisfies from 'semver/functions/satisfies.js';
import valid from 'semver/functions/valid.js';
import validRange from 'semver/ranges/valid.js';
import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { plainText } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { change, failed, failureOf, right, succeeded, unchanged } from '../../api/verdict.js';
import { movedDistributions } from '../pip/environment.js';
import { installedIn, npm, placeArguments, type Place } from './npm.js';

const KIND = 'npm package';
const PROJECT_FILES = ['node_modules', 'package.json', 'package-lock.json'];
const NAME = String.raw`(?:@[\w.~-]+/)?[A-Za-z\d][\w.~-]*`;
const NAMED = new RegExp(`^(${NAME})(?:@(.*))?$`);

/** One argument of `npm install`. */
interface Spec {
  readonly text: string;
  /** A path or a URL may leave the name out. */
  readonly name?: string;
  /** The versions that will do, or empty for any. Only npm can tell what a tag, a path or a URL stands for. */
  readonly range?: string;
}

function specOf(text: string): Spec {
  const [, name, versions = ''] = NAMED.exec(text) ?? [];
  if (name === undefined || /\.(?:tgz|tar|tar\.gz)$/.test(name) || /^git@.*:/.test(text)) return { text };
  return { text, name, range: validRange(versions) === null ? undefined : versions };
}

function isMet({ name = '', range }: Spec, installed: ReadonlyMap<string, string>): boolean {
  const version = installed.get(name);
  return version !== undefined && range !== undefined && (range === '' || satisfies(version, range));
}

/** Whether the list shows that the spec is not met. For a tag, a path or a URL it can only show that the name is missing. */
const isLacking = (spec: Spec, installed: ReadonlyMap<string, string>): boolean =>
  spec.name !== undefined && !isMet({ ...spec, range: spec.range ?? '' }, installed);

const keyOf = (name: string, { dir, user }: Place): string =>
  dir === undefined ? name + (user === undefined ? '' : ` of ${user}`) : `${name} in ${dir}`;

const specText = plainText.regex(/^[^-]/, 'must be a package, a path or a URL');

export const npmInstalled = defineState({
  name: 'npm.installed',
  summary: 'npm packages are installed, globally or in a project, in versions that meet their ranges.',
  example: 'pm2@^5: npm.installed\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: specText.describe('A package such as `pm2` or `pm2@^5`, or a path or URL.'),
    pkgs: z.array(specText).optional().describe('Several instead.'),
    ...placeArguments.shape,
    registry: plainText.optional().describe("The registry's URL."),
    force_reinstall: z.boolean().optional().describe('Run `npm install` on every run.'),
  }),
  prepare: (args) => ({ ...args, specs: (args.pkgs ?? [args.name]).map(specOf) }),
  owns: (args) =>
    args.specs.flatMap(({ name, range }) => {
      if (name === undefined) return [];
      // Variables may choose another npm or another directory, and a stored removal cannot have them.
      const removal = args.env
        ? undefined
        : { function: 'npm.removed', args: { name, dir: args.dir, user: args.user } };
      const { dir } = args;
      return {
        ...presentThing(KIND, keyOf(name, args), removal, { version: valid(range) ?? undefined }),
        exists: async (host: Host) => (await installedIn(args, host)).has(name),
        paths: () => (dir === undefined ? [] : PROJECT_FILES.map((file) => `${dir}/${file}`)),
      };
    }),
  async check(args, host) {
    const before = await installedIn(args, host);
    const open = args.specs.filter((each) => args.force_reinstall === true || !isMet(each, before));
    if (open.length === 0)
      return right(
        args.specs.map(({ name = '' }) => `${name} ${before.get(name) ?? ''} is installed`).join(', ') ||
          'no packages are named',
      );
    const lacking = open.filter((each) => isLacking(each, before));
    const texts = open.map(({ text }) => text);
    // The registry's URL may hold a password, so it is not an argument.
    const command = npm(
      args,
      ['install', '--', ...texts],
      args.registry ? { npm_config_registry: args.registry } : {},
    );
    return change({
      todo:
        lacking.length > 0
          ? `install ${texts.join(', ')}`
          : `let npm install ${texts.join(', ')} if that differs`,
      done: 'installed',
      changes: Object.fromEntries(
        lacking.map(({ name = '', range = '' }) => [
          name,
          { old: before.get(name) ?? null, new: range || 'installed' },
        ]),
      ),
      uncertain: lacking.length === 0,
      operations: [{ kind: 'run', ...command, uninterruptible: true }],
      async after(now, results) {
        const after = await installedIn(args, now);
        const changes = movedDistributions(before, after);
        const trouble = failureOf(results);
        if (trouble !== undefined) return failed(`npm failed: ${trouble}`, changes);
        const unmet = open.find((each) => isLacking(each, after));
        if (unmet)
          return failed(
            `Wanted ${unmet.text}, but npm lists ${after.get(unmet.name ?? '') ?? 'no such package'}.`,
            changes,
          );
        const arrived = Object.keys(changes).map((name) => `${name} ${after.get(name) ?? 'removed'}`);
        return arrived.length > 0
          ? succeeded(`installed ${arrived.join(', ')}`, changes)
          : unchanged('npm changed no version');
      },
    });
  },
});

export const npmRemoved = defineState({
  name: 'npm.removed',
  summary: 'An npm package is not installed, globally or in a project.',
  example: 'bower: npm.removed\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: z
      .string()
      .regex(new RegExp(`^${NAME}$`), "must be a package's name, without a version")
      .describe('The package.'),
    ...placeArguments.shape,
  }),
  owns: (args) => [absentThing(KIND, keyOf(args.name, args))],
  pruning: { takes: ['dir', 'user'] },
  async check(args, host) {
    const { name, dir } = args;
    const [isThere, installed] = [dir === undefined || host.exists(dir), installedIn(args, host)];
    await Promise.allSettled([isThere, installed]);
    const version = (await isThere) ? (await installed).get(name) : undefined;
    if (version === undefined) return right('not installed');
    return change({
      todo: `remove ${name}`,
      done: `removed ${name}`,
      changes: { [name]: { old: version, new: null } },
      operations: [{ kind: 'run', ...npm(args, ['uninstall', '--', name]), uninterruptible: true }],
    });
  },
});
