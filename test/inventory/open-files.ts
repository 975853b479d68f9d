import { describeHost } from '../../src/inventory/index.js';
import { toJson } from '../../src/input/value.js';
import { openProject } from '../../src/project/open.js';
import { scratchFolder } from '../input/scratch-folder.js';

/** Opens a project whose inventory/ has these files, with the template languages that its vars may need. */
export async function openFiles(files: Record<string, string>, options = {}) {
  const inFolder = Object.entries(files).map(([name, text]) => [`inventory/${name}`, text]);
  const project = await openProject({ dir: scratchFolder(Object.fromEntries(inFolder)), ...options });
  const { inventory } = project;
  return {
    ...project,
    host: (name: string) => inventory.hosts.get(name),
    valueOf: (name: string, key: string) => toJson(inventory.hosts.get(name).vars.get(key)),
    describe: (name: string) => describeHost(inventory, name),
  };
}
