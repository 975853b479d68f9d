// Debian keeps each of Apache's sites, modules and pieces of configuration in a file, which a link enables.
import { z } from 'zod';
import { requireProgram } from '../../../platform/api/command-context.js';
import type { FileEntry } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { defineState, type StateDefinition } from '../../api/state.js';
import { absentThing, presentThing } from '../../api/things.js';
import { cannot, change, right, type Verdict } from '../../api/verdict.js';

const ROOT = '/etc/apache2';

const KINDS = {
  conf: { noun: 'configuration file', folder: 'conf', tool: 'conf', extension: '.conf' },
  module: { noun: 'module', folder: 'mods', tool: 'mod', extension: '.load' },
  site: { noun: 'site', folder: 'sites', tool: 'site', extension: '.conf' },
};
type Kind = (typeof KINDS)[keyof typeof KINDS];

const pathOf = ({ folder, extension }: Kind, state: 'available' | 'enabled', name: string): string =>
  `${ROOT}/${folder}-${state}/${name}${extension}`;

interface Found {
  readonly isAvailable: boolean;
  readonly isEnabled: boolean;
  readonly link: string;
  /** What is at `link`, which may be a link that leads nowhere. */
  readonly entry: FileEntry | null;
}

async function read(host: Host, kind: Kind, name: string): Promise<Found> {
  const link = pathOf(kind, 'enabled', name);
  const [hasLayout, isAvailable, isEnabled, { entry }] = await Promise.all([
    host.exists(`${ROOT}/${kind.folder}-available`),
    host.exists(pathOf(kind, 'available', name)),
    host.exists(link),
    host.locate(link, { follow: false }),
    requireProgram(host, `a2en${kind.tool}`, 'apache2'),
  ]);
  if (!hasLayout)
    throw new HostError(
      `The host has no ${ROOT}/${kind.folder}-available. This needs Apache as Debian packs it.`,
    );
  return { isAvailable, isEnabled, link, entry };
}

const switching = (enable: boolean, command: readonly string[]): Verdict =>
  change({
    todo: enable ? 'enable it' : 'disable it',
    done: enable ? 'enabled it' : 'disabled it',
    changes: { enabled: { old: !enable, new: enable } },
    operations: [{ kind: 'run', command }],
  });

/** The functions `apache_WORD.enabled` and `apache_WORD.disabled`. */
export function switchesOf(word: keyof typeof KINDS, example: string): StateDefinition[] {
  const kind = KINDS[word];
  const thing = `Apache ${kind.noun}`;
  const common = {
    platforms: ['posix'],
    effects: 'commands',
    prepare: (args: { name: string; force?: boolean }) => ({
      ...args,
      name: args.name.endsWith(kind.extension) ? args.name.slice(0, -kind.extension.length) : args.name,
    }),
  } as const;
  // The tools expand wildcards in a name, so none is let through.
  const name = z
    .string()
    .regex(/^\w[\w.+@:-]*$/, `must be the name of one ${kind.noun}`)
    .describe(
      `The name of its file in \`${ROOT}/${kind.folder}-available\`, with or without \`${kind.extension}\`.`,
    );
  const force = z
    .boolean()
    .default(false)
    .describe('Disable it even if Debian calls it essential, together with the modules that need it.');

  const enabled = defineState({
    ...common,
    name: `apache_${word}.enabled`,
    summary: `An ${thing} is enabled.`,
    example: `${example}:\n  apache_${word}.enabled: []\n`,
    schema: z.strictObject({ name }),
    owns: ({ name }) => [
      {
        ...presentThing(thing, name, { function: `apache_${word}.disabled`, args: { name } }),
        // A module may have a second link, to its settings.
        paths: () => [kind, { ...kind, extension: '.conf' }].map((each) => pathOf(each, 'enabled', name)),
      },
    ],
    async check({ name }, host) {
      const { isAvailable, isEnabled } = await read(host, kind, name);
      if (isEnabled) return right('it is enabled');
      if (isAvailable) return switching(true, [`a2en${kind.tool}`, '--', name]);
      return cannot(`${pathOf(kind, 'available', name)} does not exist. Install it in an earlier step.`);
    },
  });

  const disabled = defineState({
    ...common,
    name: `apache_${word}.disabled`,
    summary: `An ${thing} is not enabled.`,
    example: `${example}:\n  apache_${word}.disabled: []\n`,
    schema: z.strictObject({ name, ...(word === 'module' && { force }) }),
    pruning: { takes: [] },
    owns: ({ name }) => [absentThing(thing, name)],
    async check({ name, force }, host) {
      const { link, entry } = await read(host, kind, name);
      if (!entry) return right('it is not enabled');
      if (entry.type !== 'symlink')
        return cannot(
          `${link} is not a link, so it may be the only copy. Move it to ${kind.folder}-available.`,
        );
      return switching(false, [`a2dis${kind.tool}`, ...(force ? ['--force'] : []), '--', name]);
    },
  });
  return [disabled, enabled];
}
