import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createCompiler, type Compiler } from '../compile/index.js';
import type { CompilerOptions } from '../compile/compiler.js';
import { loadInventory, parseVarFlags, type Inventory } from '../inventory/index.js';
import { isFolder } from '../inventory/files.js';
import { builtinStates } from '../resources/index.js';
import type { StateDefinition, StateRegistry } from '../resources/api/state.js';
import { InputError } from '../input/problem.js';
import type { SaltConfig } from '../salt/setup.js';
import { Secrets } from '../secrets/index.js';
import { createRenderers } from '../template/index.js';
import { OperatorPrompts, type Prompter } from '../transport/operator.js';
import { rosterReader } from './roster.js';
import { openSaltConfig } from './salt-config.js';
import { loadPlugins, NO_PLUGINS, type Plugins } from './plugins/index.js';

export interface ProjectOptions {
  /** Where the search for the project folder starts. Relative paths are resolved against it. */
  readonly cwd?: string;
  /** The project folder, as with `-C`. Relative paths are then resolved against it. */
  readonly dir?: string;
  /** Files or folders, instead of `inventory/`. */
  readonly inventory?: readonly string[];
  /** Folders, instead of `states/`. The first that has a file wins. */
  readonly states?: readonly string[];
  /** Instead of `pillar/`: the roots of a Salt pillar tree, files of pillar for every host, and programs that print one. */
  readonly pillar?: string | readonly string[];
  /** A Salt master's configuration, which supplies `inventory`, `states` and `pillar` where they are not given. */
  readonly saltConfig?: string;
  /** Each `name=value`, as with `--var`. */
  readonly vars?: readonly string[];
  /** Whom to log in as, as with `--user`. */
  readonly user?: string;
  /** State functions beside the built-in ones. */
  readonly functions?: readonly StateDefinition[];
  /** With `false`, the files in `plugins/` are not loaded. */
  readonly plugins?: boolean;
  /** Read only what names the hosts and groups, so that no Vault password is needed. Vars are incomplete. */
  readonly namesOnly?: boolean;
  /** Aborts the wait for an inventory that is a program. */
  readonly stop?: AbortSignal;
  /** Show secrets in output instead of masking them. */
  readonly showSecrets?: boolean;
  /** Asks the user for passphrases and passwords, and about unknown host keys. Without it, tssh never prompts. */
  readonly prompter?: Prompter;
  /** The sudo password for hosts that have no `sudo_password` of their own. */
  readonly sudoPassword?: string;
}

/** A project folder, with its inventory and plugins loaded. */
export interface Project {
  readonly cwd: string;
  readonly root: string;
  readonly inventory: Inventory;
  readonly stateRoots: readonly string[];
  /** A list only if there are several sources. */
  readonly pillar?: string | readonly string[];
  readonly saltConfig?: SaltConfig;
  readonly registry: StateRegistry;
  readonly plugins: Plugins;
  /** The known secrets, which are masked in everything that is shown or recorded. */
  readonly secrets: Secrets;
  /** The inventory paths, `--var` flags and `--user` that were used, for job records and saved plans. */
  readonly given: {
    readonly inventory: readonly string[];
    readonly vars: readonly string[];
    readonly user?: string;
    readonly saltConfig?: string;
  };
}

/** Finds the project folder. If there is none, `root` is the folder where the search began. */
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

  const configPath = options.saltConfig && resolve(start, options.saltConfig);
  const salt = configPath ? await openSaltConfig(configPath, { start, root }, options) : undefined;
  const named = given(options.inventory) ?? salt?.inventory;

  if (!named && !existsSync(join(root, 'inventory'))) {
    throw refusal(
      `There is no inventory/ folder in ${start}${options.dir === undefined ? ' or above it' : ''}. ` +
        'Go to the folder that has one, or name it with -C or --inventory. "tssh init" makes a new one.',
    );
  }
  const paths = named ?? [join(root, 'inventory')];
  const secrets = new Secrets(root, options.showSecrets);
  const access = {
    secrets,
    operator: options.prompter && new OperatorPrompts(options.prompter),
    sudoPassword: options.sudoPassword,
    stop: options.stop,
  };
  const plugins = (isProject || salt) && options.plugins !== false ? await loadPlugins(root) : NO_PLUGINS;
  return {
    cwd,
    plugins,
    secrets,
    root,
    inventory: await loadInventory({
      ...access,
      paths,
      root,
      translate: rosterReader(paths, salt?.config),
      supplement: salt?.supplement,
      user: options.user,
      loadRenderer: options.namesOnly
        ? undefined
        : async (language, scope) =>
            (await import('../template/vars/index.js')).loadVarRenderer(
              language,
              scope,
              secrets,
              plugins.helpers,
            ),
      namesOnly: options.namesOnly,
      vars: parseVarFlags([...(options.vars ?? [])]),
    }),
    given: {
      inventory: paths,
      vars: options.vars ?? [],
      user: options.user,
      ...(configPath && { saltConfig: configPath }),
    },
    saltConfig: salt?.config,
    stateRoots: given(options.states) ?? salt?.config.fileRoots ?? [join(root, 'states')],
    pillar: findPillar(root, given([options.pillar ?? []].flat()) ?? salt?.pillar),
    registry: builtinStates.with([...plugins.functions, ...(options.functions ?? [])]),
  };
}

/** Creates the project's compiler. If `states` is given, every host gets those states and the top file is ignored. */
export function compilerFor(
  project: Project,
  states: readonly string[] | undefined,
  {
    fleetFacts,
    fleetFiles,
    notesInputs,
  }: Pick<CompilerOptions, 'fleetFacts' | 'fleetFiles' | 'notesInputs'> = {},
): Compiler {
  const { root, stateRoots, inventory, registry, saltConfig: config } = project;
  const { salt: plugins, helpers } = project.plugins;
  if (project.plugins.problems.length > 0) throw new InputError('states', project.plugins.problems);
  const missing = stateRoots.find((folder) => !isFolder(folder));
  if (missing !== undefined)
    throw refusal(`There is no folder ${missing}. Create it, or name another with --states.`);
  return createCompiler({
    root,
    stateRoots,
    pillar: project.pillar ?? ((config ?? plugins.some(({ pillar }) => pillar)) ? [] : undefined),
    inventory,
    registry,
    builtins: builtinStates,
    states,
    fleetFacts,
    fleetFiles,
    notesInputs,
    renderers: createRenderers(project.secrets, helpers, {
      root,
      config,
      plugins,
      isOffline: fleetFacts?.isOffline,
    }),
  });
}

export function findRoot(start: string): string | undefined {
  const above: string[] = [start];
  for (let folder = start; dirname(folder) !== folder; folder = dirname(folder)) above.push(dirname(folder));
  const having = (...names: string[]): string | undefined =>
    above.find((folder) => names.every((name) => isFolder(join(folder, name))));
  // The nearest folder with an inventory/ is the project, since that decides which hosts are meant. The exception is
  // a states/inventory/ of an enclosing project, which is only a state with that name.
  const nearest = having('inventory');
  const complete = having('inventory', 'states');
  const isState = complete !== undefined && `${nearest ?? ''}/`.startsWith(join(complete, 'states/'));
  return isState ? complete : (nearest ?? having('states'));
}

function findPillar(root: string, given: readonly string[] | undefined): Project['pillar'] {
  if (given === undefined)
    return existsSync(join(root, 'pillar', 'top.sls')) ? join(root, 'pillar') : undefined;
  const missing = given.find((path) => !existsSync(path));
  if (missing !== undefined) throw refusal(`There is no folder or file ${missing}. Check --pillar.`);
  return given.length > 1 ? given : given[0];
}

const refusal = (message: string): InputError => new InputError('project', { message });
