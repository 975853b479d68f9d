import { z } from 'zod';
import { requireProgram } from '../../../platform/api/command-context.js';
import type { Host } from '../../../platform/api/host.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { absentThing, presentThing, type Thing } from '../../api/things.js';
import { cannot, change, type Verdict } from '../../api/verdict.js';
import { combineVerdicts } from '../../files/edit/line-edit.js';
import { refusalInContainer } from '../system/container.js';
import { bootFiles, canonical, checkNotSaved, checkSaved } from './saved.js';

const moduleName = z.string().regex(/^\w[\w-]*$/, 'must be the name of one kernel module');
const common = {
  name: z.string().describe('The module, or an alias of it.'),
  mods: z.array(moduleName).min(1).optional().describe('Several modules, in place of `name`.'),
};

function namesOf(args: { name: string; mods?: string[] }): string[] {
  if (!args.mods && !moduleName.safeParse(args.name).success)
    throw new ArgumentError('name', 'it must be the name of one kernel module. For several, use "mods".');
  return [...new Set(args.mods ?? [args.name])];
}

const withFiles = (thing: Thing, persist: boolean): Thing => ({
  ...thing,
  paths: async (host) => (persist ? (await bootFiles(host)).all : []),
});

/** Only a module that was loaded has this file. One that is built in has none. */
const isLoaded = (host: Host, name: string): Promise<boolean> =>
  host.exists(`/sys/module/${canonical(name)}/initstate`);

type State = 'loaded' | 'built in' | 'unloaded' | 'unknown';

async function stateOf(host: Host, name: string): Promise<State> {
  if (await isLoaded(host, name)) return 'loaded';
  const [{ exitCode, stdout }] = await Promise.all([
    host.query(['modprobe', '--show-depends', '--', name]),
    requireProgram(host, 'modprobe', 'kmod'),
  ]);
  if (exitCode !== 0) return 'unknown';
  if (/^builtin /m.test(stdout) && !/^insmod /m.test(stdout)) return 'built in';
  // modprobe lists the module after those that it needs, and under its real name if `name` is an alias.
  const real = [...stdout.matchAll(/^insmod \S*\/([\w-]+)\.ko/gm)].at(-1)?.[1];
  return real !== undefined && (await isLoaded(host, real)) ? 'loaded' : 'unloaded';
}

/** Returns a function that gives those of the modules that are in a state. */
async function read(host: Host, names: readonly string[]): Promise<(state: State) => string[]> {
  const states = await Promise.all(names.map((name) => stateOf(host, name)));
  return (state) => names.filter((_, index) => states[index] === state);
}

async function switching(host: Host, names: string[], verb: 'load' | 'unload'): Promise<Verdict | undefined> {
  if (names.length === 0) return undefined;
  const what = names.join(', ');
  const [refusal] = await Promise.all([
    refusalInContainer(host, `${verb} ${what}`),
    requireProgram(host, 'modprobe', 'kmod'),
  ]);
  const move = verb === 'load' ? { old: 'unloaded', new: 'loaded' } : { old: 'loaded', new: 'unloaded' };
  return (
    refusal ??
    change({
      todo: `${verb} ${what}`,
      done: `${verb}ed ${what}`,
      changes: Object.fromEntries(names.map((name) => [name, move])),
      operations: [{ kind: 'run', command: ['modprobe', verb === 'load' ? '-a' : '-r', '--', ...names] }],
    })
  );
}

export const kmodPresent = defineState({
  name: 'kmod.present',
  summary: 'A module of the Linux kernel is loaded, or built in.',
  example: 'br_netfilter:\n  kmod.present:\n    - persist: true\n',
  platforms: ['posix'],
  feature: 'linux',
  effects: 'files-and-commands',
  schema: z.strictObject({ ...common, persist: z.boolean().default(false).describe('Load it at boot too.') }),
  prepare: (args) => ({ ...args, names: namesOf(args) }),
  owns: ({ names, persist }) =>
    names.map((name) => {
      const removal = { function: 'kmod.absent', args: { name, persist, comment: false } };
      return withFiles(presentThing('kernel module', canonical(name), removal), persist);
    }),
  async check({ names, persist }, host) {
    const [inState, saving] = await Promise.all([
      read(host, names),
      persist ? checkSaved(host, names) : undefined,
    ]);
    const unknown = inState('unknown').join(', ');
    if (unknown)
      return (
        (await refusalInContainer(host, `load ${unknown}`)) ??
        cannot(
          `The running kernel has no module ${unknown}. Check the name, or install the package that has it.`,
        )
      );
    // Load first, so that a module which the kernel refuses is never saved.
    return combineVerdicts(
      `the kernel has ${names.join(', ')}`,
      await switching(host, inState('unloaded'), 'load'),
      saving,
    );
  },
});

export const kmodAbsent = defineState({
  name: 'kmod.absent',
  summary: 'A module of the Linux kernel is not loaded.',
  example: 'pcspkr:\n  kmod.absent:\n    - persist: true\n',
  platforms: ['posix'],
  feature: 'linux',
  effects: 'files-and-commands',
  schema: z.strictObject({
    ...common,
    persist: z.boolean().default(false).describe('Take it from the lists of modules to load at boot.'),
    comment: z.boolean().default(true).describe('Keep its line there as a comment.'),
  }),
  prepare: (args) => ({ ...args, names: namesOf(args) }),
  pruning: { takes: ['persist', 'comment'] },
  owns: ({ names, persist }) =>
    names.map((name) => withFiles(absentThing('kernel module', canonical(name)), persist)),
  async check({ names, persist, comment }, host) {
    const [inState, removals] = await Promise.all([
      read(host, names),
      persist ? checkNotSaved(host, names, comment) : [],
    ]);
    const builtIn = inState('built in').join(', ');
    if (builtIn) return cannot(`Cannot unload ${builtIn}, which this kernel has built in.`);
    const unloading = await switching(host, inState('loaded'), 'unload');
    return combineVerdicts(`the kernel has not loaded ${names.join(', ')}`, unloading, ...removals);
  },
});
