import { builtinStates } from '../../resources/index.js';
import type { StateRegistry } from '../../resources/api/state.js';
import { InputError } from '../../input/problem.js';
import { loadPlugins } from '../plugins/index.js';
import { locateProject, type ProjectOptions } from '../open.js';
import type { TemplateHelper } from '../../template/handlebars/plugin-helpers.js';

export interface KnownFunctions {
  readonly root: string;
  readonly registry: StateRegistry;
  /** The plugin file of each function that is not built in. */
  readonly files: ReadonlyMap<string, string>;
  /** The plugins' template helpers. */
  readonly helpers?: ReadonlyMap<string, TemplateHelper>;
}

/** The built-in state functions, and those of the plugins when run inside a project. The inventory is not read. */
export async function knownFunctions(options: Pick<ProjectOptions, 'cwd' | 'dir'>): Promise<KnownFunctions> {
  const { root, isProject } = locateProject(options);
  if (!isProject) return { root, registry: builtinStates, files: new Map() };
  const { functions, files, helpers, problems } = await loadPlugins(root);
  if (problems.length > 0) throw new InputError('states', problems);
  return {
    root,
    files,
    helpers,
    registry: builtinStates.with(functions),
  };
}
