import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../input/problem.js';
import type { InventoryOptions } from '../inventory/index.js';
import type { SaltConfig } from '../salt/setup.js';

interface SaltSources {
  readonly config: SaltConfig;
  /** The roster, if there is one. */
  readonly inventory?: readonly string[];
  /** The pillar roots, if one has a top file. */
  readonly pillar: readonly string[];
  readonly supplement: InventoryOptions['supplement'];
}

/** Reads the file of `--salt-config`. `flags` are the sources that the user has named instead of the file's. */
export async function openSaltConfig(
  path: string,
  { start, root }: Record<'start' | 'root', string>,
  flags: Partial<Record<'inventory' | 'states', readonly string[]>>,
): Promise<SaltSources> {
  const { readSaltConfig, groupsOfNodegroups } = await import('../salt/config/index.js');
  const config = readSaltConfig(path, start, root);
  const { roster, fileRoots, pillarRoots, nodegroups, warnings } = config;
  if (fileRoots.length === 0 && !flags.states?.length) {
    const message =
      'None of the folders of "file_roots" exists. Mend the setting, or name the folders with --states.';
    throw new InputError('project', [...warnings, { message }]);
  }
  if (!existsSync(roster) && !flags.inventory?.length && !existsSync(join(root, 'inventory'))) {
    const message = `There is no roster ${roster} and no inventory/ folder. List the hosts in one of them under their minion ids, or name a file with --inventory.`;
    throw new InputError('project', { message });
  }
  return {
    config,
    inventory: existsSync(roster) ? [roster] : undefined,
    pillar: pillarRoots.some((folder) => existsSync(join(folder, 'top.sls'))) ? pillarRoots : [],
    async supplement(hosts, groups) {
      const others = new Map([...nodegroups].filter(([name]) => !groups.includes(name)));
      return { files: await groupsOfNodegroups(others, hosts), warnings };
    },
  };
}
