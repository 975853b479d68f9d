import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createCompiler, type Compiler } from '../compile/index.js';
import { loadInventory, parseVarFlags, type Inventory } from '../inventory/index.js';
import { builtinStates } from '../resources/index.js';
import type { StateDefinition, StateRegistry } from '../resources/api/state.js';
import { InputError } from '../input/problem.js';
import { Secrets } from '../secrets/index.js';
import { createRenderers } from '../template/index.js';
import { OperatorPrompts, type Prompter } from '../transport/operator.js';
import { rosterReader } from './roster.js';
import { loadPlugins, NO_PLUGINS, type Plugins } from './plugins/index.js';

export interface ProjectOptions {
  /** Where the search for the user's folder starts, and what relative paths are from. */
  readonly cwd?: string;
  /** The user's folder, as with `-C`. Relative paths are then from here. */
  readonly dir?: string;
  /** Files or folders, instead of `inventory/`. */
  readonly inventory?: readonly string[];
  /** Folders, instead of `states/`. The first that has a file wins. */
  readonly states?: readonly string[];
  /** A Salt pillar tree instead of `pillar/`, or one file of pillar for every host. */
  readonly pillar?: string;
  /** Each `name=value`, as with `--var`. */
  readonly vars?: readonly string[];
  /** State functions beside the built-in ones. */
  readonly functions?: readonly StateDefinition[];
  /** `false` leaves the files of `plugins/` alone. */
  readonly plugins?: boolean;
  /** Gives up waiting for an executable inventory. */
  readonly stop?: AbortSignal;
  /** Mask nothing. */
  readonly showSecrets?: boolean;
  /** Whom to ask for passphrases, passwords and about unknown host keys. Without it, nobody is asked. */
  readonly prompter?: Prompter;
  /** For the hosts that have no `sudo_password`. */
  readonly sudoPassword?: string;
}

/** A user's folder with its inventory read. */
export interface Project {
  readonly cwd: string;
  readonly root: string;
  readonly inventory: Inventory;
  readonly stateRoots: readonly string[];
  readonly pillar?: string;
  readonly registry: StateRegistry;
  readonly plugins: Plugins;
  /** All that is shown or recorded goes through it: see masking.ts. */
  readonly secrets: Secrets;
  /** What the inventory was read from, for the job record. */
  readonly given: { readonly inventory: readonly string[]; readonly vars: readonly string[] };
}

/** Finds the user's folder. Where there is none, `root` is where the search began. */
export function locateProject(
  options: Pick<ProjectOptions, 'cwd' | 'dir'>,
): Record<'cwd' | 'start' | 'root', string> & { isProject: boolean } {
  const cwd = resolve(options.cwd ?? '.');
  const start = resolve(cwd, options.dir ?? '.');
  if (!isFolder(start)) throw refusal(`${start} is not a folder. Check -C.`);
  const found = options.dir === undefined ? findRoot(start) : start;
  return { cwd, start, root: found ?? start, isProject: found !== undefined };
}

export async function openProject(options: ProjectOptions = {}): Promise<Project> {
  const { cwd, start, root, isProject } = locateProject(options);
  const given = (paths: readonly string[] | undefined): string[] | undefined =>
    paths?.length ? paths.map((path) => resolve(start, path)) : undefined;

  if (!given(options.inventory) && !existsSync(join(root, 'inventory'))) {
    throw refusal(
      `There is no inventory/ folder in ${start}${options.dir === undefined ? ' or above it' : ''}. ` +
        'Go to the folder that has one, or name it with -C or --inventory. "tssh init" makes a new one.',
    );
  }
  const paths = given(options.inventory) ?? [join(root, 'inventory')];
  const secrets = new Secrets(root, options.showSecrets);
  const access = {
    secrets,
    operator: options.prompter && new OperatorPrompts(options.prompter),
    sudoPassword: options.sudoPassword,
    stop: options.stop,
  };
  const plugins = isProject && options.plugins !== false ? await loadPlugins(root) : NO_PLUGINS;
  return {
    cwd,
    plugins,
    secrets,
    root,
    inventory: await loadInventory({
      ...access,
      paths,
      root,
      translate: rosterReader(paths),
      vars: parseVarFlags([...(options.vars ?? [])]),
    }),
    given: { inventory: paths, vars: options.vars ?? [] },
    stateRoots: given(options.states) ?? [join(root, 'states')],
    pillar: findPillar(root, options.pillar && resolve(start, options.pillar)),
    registry: builtinStates.with([...plugins.functions, ...(options.functions ?? [])]),
  };
}

/** `states` is given to every host, instead of what the top file says. */
export function compilerFor(project: Project, states: readonly string[] | undefined): Compiler {
  const { root, stateRoots, inventory, registry } = project;
  if (project.plugins.problems.length > 0) throw new InputError('states', project.plugins.problems);
  const missing = stateRoots.find((folder) => !isFolder(folder));
  if (missing !== undefined)
    throw refusal(`There is no folder ${missing}. Create it, or name another with --states.`);
  return createCompiler({
    root,
    stateRoots,
    pillar: project.pillar,
    inventory,
    registry,
    states,
    renderers: createRenderers(project.secrets, project.plugins.helpers),
  });
}

export function findRoot(start: string): string | undefined {
  const above: string[] = [start];
  for (let folder = start; dirname(folder) !== folder; folder = dirname(folder)) above.push(dirname(folder));
  const having = (...names: string[]): string | undefined =>
    above.find((folder) => names.every((name) => isFolder(join(folder, name))));
  // The nearest inventory decides which hosts are meant, unless it is only a state called "inventory".
  const nearest = having('inventory');
  const complete = having('inventory', 'states');
  const isState = complete !== undefined && `${nearest ?? ''}/`.startsWith(join(complete, 'states/'));
  return isState ? complete : (nearest ?? having('states'));
}

function findPillar(root: string, given: string | undefined): string | undefined {
  if (given === undefined)
    return existsSync(join(root, 'pillar', 'top.sls')) ? join(root, 'pillar') : undefined;
  if (!existsSync(given)) throw refusal(`There is no folder or file ${given}. Check --pillar.`);
  return given;
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

const refusal = (message: string): InputError => new InputError('project', { message });
