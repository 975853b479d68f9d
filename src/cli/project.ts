import type { Project } from '../engine/index.js';
import type { Flags } from './flags.js';

export async function projectOf(flags: Flags): Promise<Project> {
  const { openProject } = await import('../engine/index.js');
  return openProject({
    cwd: process.cwd(),
    dir: flags.C,
    inventory: flags.inventory,
    states: flags.states,
    vars: flags.var,
  });
}
