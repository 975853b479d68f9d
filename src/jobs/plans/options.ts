// Which options a plan carries to its apply, and which may be given again there.
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../input/problem.js';
import { locateProject, openProject, type Project, type ProjectOptions } from '../../project/open.js';
import { MASK } from '../../secrets/masker.js';
import type { ApplyOptions } from '../apply.js';
import { repositoryOf } from '../git-state.js';
import type { SavedPlan } from './file.js';

/** These say how one run is watched or stopped. Every other option is carried, so a new one needs no line here. */
const NOT_CARRIED = [
  'dryRun',
  'diff',
  'liveOutput',
  'warnings',
  'commandLine',
  'onEvent',
  'onWarning',
  'stop',
  'abandon',
  'among',
  'review',
];

/** These pace a run, or say what follows a failure. They choose no host and no step, so the apply may set them anew. */
const ADJUSTABLE = [
  'parallel',
  'batch',
  'maxFail',
  'splayMs',
  'lockWaitMs',
  'reconnectMs',
  'rollbackOnFailure',
];

const given = (options: object): [string, unknown][] =>
  Object.entries(options).filter(
    ([, value]) => value !== undefined && value !== false && !isDeepStrictEqual(value, []),
  );

export const carriedOptions = (options: ApplyOptions): SavedPlan['options'] => ({
  ...Object.fromEntries(given(options).filter(([name]) => !NOT_CARRIED.includes(name))),
  targets: options.targets,
});

/** The options for applying a plan. Throws an InputError if one of `options` contradicts it. */
export function optionsForApply(plan: SavedPlan, options: Partial<ApplyOptions>): ApplyOptions {
  const entries = given(options);
  const isFree = ([name]: [string, unknown]): boolean =>
    NOT_CARRIED.includes(name) || ADJUSTABLE.includes(name);
  const fixed = agreed(
    carriedOptions(plan.options),
    Object.fromEntries(entries.filter((each) => !isFree(each))),
    flagOf,
  );
  return { ...fixed, ...Object.fromEntries(entries.filter(isFree)) };
}

/** What a project was opened with, where that is not the default. */
export function sourcesOf({
  root,
  given: { inventory, saltConfig, ...others },
  stateRoots,
  pillar,
}: Project): SavedPlan['sources'] {
  const unlessDefault = (paths: readonly string[], name: string): readonly string[] =>
    isDeepStrictEqual(paths, [join(root, name)]) ? [] : paths.map((path) => portable(path, root));
  return Object.fromEntries(
    given({
      ...others,
      inventory: unlessDefault(inventory, 'inventory'),
      states: unlessDefault(stateRoots, 'states'),
      pillar: pillar && unlessDefault([pillar].flat(), 'pillar'),
      saltConfig: saltConfig && portable(saltConfig, root),
    }),
  );
}

/** Opens a project with the inventory, states, pillar and vars that a plan was made with. */
export function openProjectFor({ sources }: SavedPlan, options: ProjectOptions = {}): Promise<Project> {
  const { root, start } = locateProject(options);
  const pathsFrom = (
    base: string,
    { inventory, states, pillar, saltConfig }: ProjectOptions,
  ): ProjectOptions => ({
    inventory: inventory?.map((path) => resolve(base, path)),
    states: states?.map((path) => resolve(base, path)),
    pillar: pillar && [pillar].flat().map((path) => resolve(base, path)),
    saltConfig: saltConfig && resolve(base, saltConfig),
  });
  const defaults = pathsFrom(root, { inventory: ['inventory'], states: ['states'], pillar: 'pillar' });
  const named = given(pathsFrom(start, options)).filter(
    ([name, paths]) => name in sources || !isDeepStrictEqual(paths, Reflect.get(defaults, name)),
  );
  const vars = varsFor(sources.vars ?? [], options.vars ?? []);
  const { vars: _, ...saved } = { ...sources, ...pathsFrom(root, sources) };
  return openProject({
    ...options,
    ...agreed(saved, Object.fromEntries([...named, ...given({ user: options.user })]), kebab),
    vars,
  });
}

/** A var that holds a secret is masked in the plan, so it must be given again. The fingerprints then vouch for it. */
function varsFor(saved: readonly string[], again: readonly string[]): string[] {
  const nameOf = (flag: string): string => flag.split('=', 1)[0] ?? '';
  const vars = saved.map((flag) => {
    const renewed = flag.includes(MASK) ? again.findLast((each) => nameOf(each) === nameOf(flag)) : flag;
    if (renewed !== undefined) return renewed;
    throw refusal(
      `The plan was made with --var ${nameOf(flag)}, whose secret it does not hold. Give that flag again.`,
    );
  });
  const other = again.find((flag) => !vars.includes(flag));
  if (other !== undefined) throw contradiction(`--var ${nameOf(other)}`);
  return vars;
}

/** The saved options, of which `again` may repeat any. It must repeat those in which a secret was masked. */
function agreed<Saved extends object>(
  saved: Saved,
  again: Readonly<Record<string, unknown>>,
  shown: (name: string) => string,
): Saved {
  const isMasked = (value: unknown): boolean => JSON.stringify(value ?? null).includes(MASK);
  for (const [name, value] of Object.entries(again)) {
    const planned: unknown = Reflect.get(saved, name);
    if (!isMasked(planned) && !isDeepStrictEqual(value, planned)) throw contradiction(shown(name));
  }
  const [missing] = Object.entries(saved).find(([name, value]) => isMasked(value) && !(name in again)) ?? [];
  if (missing !== undefined)
    throw refusal(`The plan's ${shown(missing)} held a secret, so it was not saved. Give it again.`);
  return { ...saved, ...again };
}

const FLAGS: Partial<Record<string, string>> = { targets: 'TARGET', states: '--state' };

const kebab = (option: string): string => `--${option.replace(/[A-Z]/g, '-$&').toLowerCase()}`;

const flagOf = (option: string): string => FLAGS[option] ?? kebab(option);

/** A path in the project's checkout moves with it, and any other stays where it is. */
function portable(path: string, root: string): string {
  const within = relative(repositoryOf(root) ?? root, path);
  return within.split(sep)[0] === '..' || isAbsolute(within) ? path : relative(root, path) || '.';
}

const refusal = (message: string): InputError => new InputError('usage', { message });

const contradiction = (what: string): InputError =>
  refusal(`${what} is not what the plan was made with. Leave it out, or make a new plan with it.`);
