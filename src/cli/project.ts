import type { Project } from '../engine/index.js';
import type { Context } from './command.js';
import { askSudoPassword, terminalPrompter } from './prompts.js';

const opened = new Map<string, Promise<Project>>();

/**
 * Opens the project that the flags describe. The result is cached, so that the plan and the run of `--confirm` use
 * the same hosts, and fetch secrets and ask for passwords only once.
 */
export function projectOf(context: Context): Promise<Project> {
  const { C, inventory, states, var: vars } = context.flags;
  const key = JSON.stringify([C, inventory, states, vars]);
  const project = opened.get(key) ?? open(context);
  opened.set(key, project);
  return project;
}

async function open(context: Context): Promise<Project> {
  const { flags, targets, stderr } = context;
  const prompter = terminalPrompter(context);
  const { openProject, shellExpansionHint } = await import('../engine/index.js');
  const project = await openProject({
    cwd: process.cwd(),
    dir: flags.C,
    inventory: flags.inventory,
    states: flags.states,
    pillar: flags.pillar,
    vars: flags.var,
    showSecrets: flags.showSecrets,
    prompter,
    stop: context.stop,
    sudoPassword: flags.askSudoPassword ? await askSudoPassword(prompter) : undefined,
  });
  // Warn if the shell seems to have expanded an unquoted glob into names that happen to be hosts. If a name is no
  // host, host selection fails later and gives the same hint.
  const named = targets.filter((target) => project.inventory.hosts.has(target));
  const hint = named.length === targets.length ? shellExpansionHint(named, project.cwd) : undefined;
  if (hint !== undefined) stderr.print([[`Note: ${hint}`]]);
  return project;
}
