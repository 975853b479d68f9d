import { openTree } from '../../compile/tree/tree.js';
import { openProject, type ProjectOptions } from '../open.js';

export interface Names {
  readonly hosts: readonly string[];
  readonly groups: readonly string[];
  readonly states: () => string[];
}

const STATE_FILE = /^([^.]+?)(?:\/init)?\.(?:ya?ml|json|sls)$/;

/** The names that shell completion offers. Plugins are not loaded, because pressing Tab must not run them. */
export async function namesIn(options: ProjectOptions): Promise<Names> {
  const { root, inventory, stateRoots } = await openProject({ ...options, plugins: false, namesOnly: true });
  return {
    hosts: [...inventory.hosts.keys()],
    groups: [...inventory.groups.keys()],
    states: () =>
      openTree(root, stateRoots)
        .list()
        .flatMap((path) => STATE_FILE.exec(path)?.[1]?.replaceAll('/', '.') ?? [])
        .filter((name) => name !== 'top'),
  };
}
