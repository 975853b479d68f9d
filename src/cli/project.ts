import type { Project } from '../engine/index.js';
import type { Context } from './command.js';

export async function projectOf({ flags, targets, stderr }: Context): Promise<Project> {
  const { openProject, shellExpansionHint } = await import('../engine/index.js');
  const project = await openProject({
    cwd: process.cwd(),
    dir: flags.C,
    inventory: flags.inventory,
    states: flags.states,
    pillar: flags.pillar,
    vars: flags.var,
    showSecrets: flags.showSecrets,
  });
  // A target that matches no host is refused later, with the same hint.
  const named = targets.filter((target) => project.inventory.hosts.has(target));
  const hint = named.length === targets.length ? shellExpansionHint(named, project.cwd) : undefined;
  if (hint !== undefined) stderr.print([[`Note: ${hint}`]]);
  return project;
}
