import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import type { Json } from '../../../input/value.js';
import { absolutePath } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing, usedPath } from '../../api/things.js';
import { cannot, change, right, type Change } from '../../api/verdict.js';

const PROGRAM = 'update-alternatives';

const name = z
  .string()
  .regex(/^\w[^\s/]*$/, 'must be the name of a link group, such as editor')
  .describe('The link group.');
const path = absolutePath.describe('One of its choices.');

interface Group {
  readonly choices: readonly string[];
  readonly current: string | null;
  readonly isAutomatic: boolean;
}

/** Reads a link group. The patterns accept both Debian's and Red Hat's wording of `--display`. */
async function groupOf(host: Host, group: string): Promise<Group> {
  const [isThere, { stdout }, link] = await Promise.all([
    host.hasProgram(PROGRAM),
    host.query([PROGRAM, '--display', group]),
    host.entryAt(`/etc/alternatives/${group}`),
  ]);
  if (!isThere) throw new HostError(`The host has no ${PROGRAM}.`);
  return {
    choices: [...stdout.matchAll(/^(\/.*) - (?:family \S+ )?priority -?\d+$/gm)].map(
      ([, choice = '']) => choice,
    ),
    current: link?.target ?? null,
    isAutomatic: /^.* - (?:auto mode|status is auto)/.test(stdout),
  };
}

const calling = (
  words: readonly string[],
  todo: string,
  done: string,
  move: { old: Json; new: Json },
): Change =>
  change({
    todo,
    done,
    changes: { alternative: move },
    operations: [{ kind: 'run', command: [PROGRAM, ...words] }],
  });

const install = defineState({
  name: 'alternatives.install',
  summary: 'A program is one of the choices of a link group. One that already is keeps its priority.',
  example:
    'java:\n  alternatives.install:\n    - link: /usr/bin/java\n    - path: /opt/jdk/bin/java\n    - priority: 100\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name,
    link: absolutePath.describe('The link that leads to the chosen one.'),
    path,
    priority: z.int().describe('In automatic mode, the highest is chosen.'),
  }),
  owns: ({ name, link, path, priority }) => [
    presentThing(
      'alternative',
      `${path} for ${name}`,
      { function: 'alternatives.remove', args: { name, path } },
      { link, priority },
    ),
    usedPath(link),
    usedPath(`/etc/alternatives/${name}`),
  ],
  async check({ name, link, path, priority }, host) {
    const [{ choices }, exists] = await Promise.all([groupOf(host, name), host.exists(path)]);
    if (choices.includes(path)) return right(`${path} is a choice`);
    if (!exists) return cannot(`${path} does not exist. Install it in an earlier step.`);
    const words = ['--install', link, name, path, String(priority)];
    return calling(words, `add ${path}`, `added ${path}`, { old: null, new: path });
  },
});

const remove = defineState({
  name: 'alternatives.remove',
  summary: 'A program is not among the choices of a link group.',
  example: 'java:\n  alternatives.remove:\n    - path: /opt/old-jdk/bin/java\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({ name, path }),
  pruning: { takes: ['path'] },
  owns: ({ name, path }) => [absentThing('alternative', `${path} for ${name}`)],
  async check({ name, path }, host) {
    if (!(await groupOf(host, name)).choices.includes(path)) return right(`${path} is no choice`);
    return calling(['--remove', name, path], `remove ${path}`, `removed ${path}`, { old: path, new: null });
  },
});

const set = defineState({
  name: 'alternatives.set',
  summary: 'A link group leads to this one of its choices.',
  example: 'editor:\n  alternatives.set:\n    - path: /usr/bin/vim.basic\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({ name, path }),
  owns: ({ name, path }) => [{ kind: 'link group', key: name, wants: { choice: path } }],
  async check({ name, path }, host) {
    const { choices, current } = await groupOf(host, name);
    if (current === path) return right(`it leads to ${path}`);
    if (!choices.includes(path))
      return cannot(`${path} is not a choice for ${name}, which has ${choices.join(', ') || 'none'}.`);
    return calling(['--set', name, path], `choose ${path}`, `chose ${path}`, { old: current, new: path });
  },
});

const auto = defineState({
  name: 'alternatives.auto',
  summary: 'A link group follows its priorities.',
  example: 'editor: alternatives.auto\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({ name }),
  owns: ({ name }) => [{ kind: 'link group', key: name, wants: { choice: 'auto' } }],
  async check({ name }, host) {
    const { choices, isAutomatic } = await groupOf(host, name);
    if (choices.length === 0) return cannot(`There is no link group "${name}".`);
    if (isAutomatic) return right('it is in automatic mode');
    const what = 'it to automatic mode';
    return calling(['--auto', name], `set ${what}`, `set ${what}`, { old: 'manual', new: 'auto' });
  },
});

export const alternativesStates = [auto, install, remove, set];
