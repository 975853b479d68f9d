import type { Project, ProjectOptions } from '../engine/index.js';
import { describeProblem } from '../input/problem.js';
import type { Context } from './command.js';
import { askSudoPassword, terminalPrompter } from './prompts.js';
import { optimiseLater } from './v8-flags.js';

type Opener = (options: ProjectOptions) => Promise<Project>;

const opened = new Map<string, Promise<Project>>();

/**
 * Opens the project that the flags describe. The result is cached, so that the plan and the run of `--confirm` use
 * the same hosts, and fetch secrets and ask for passwords only once.
 */
export function projectOf(context: Context, opener?: Opener): Promise<Project> {
  const key = JSON.stringify(sourcesOf(context));
  const project = opened.get(key) ?? open(context, opener);
  opened.set(key, project);
  return project;
}

/** The flags that say which files and variables make up the project. */
function sourcesOf({ flags }: Context): Partial<ProjectOptions> {
  const { C: dir, inventory, states, pillar, saltConfig, var: vars, user } = flags;
  return { dir, inventory, states, pillar, saltConfig, vars, user };
}

async function open(context: Context, opener: Opener | undefined): Promise<Project> {
  const { flags, targets, stderr } = context;
  const prompter = terminalPrompter(context);
  const { openProject, shellExpansionHint } = await import('../engine/index.js');
  const project = await (opener ?? openProject)({
    cwd: process.cwd(),
    ...sourcesOf(context),
    showSecrets: flags.showSecrets,
    prompter,
    stop: context.stop,
    sudoPassword: flags.askSudoPassword ? await askSudoPassword(prompter) : undefined,
  });
  // The live view's thread is still to start.
  if (!context.stdout.live) optimiseLater();
  if (flags.verbose) (await import('./verbose.js')).printTraces(flags.verbose, project.secrets, stderr);
  const { warnings = [] } = project.inventory;
  if (warnings.length > 0) {
    const { inventoryWarningLines } = await import('../views/warnings.js');
    stderr.print(inventoryWarningLines(warnings.map((each) => project.secrets.mask(describeProblem(each)))));
  }
  // Warn if the shell seems to have expanded an unquoted glob into names that happen to be hosts. If a name is no
  // host, host selection fails later and gives the same hint.
  const named = targets.filter((target) => project.inventory.hosts.has(target));
  const hint = named.length === targets.length ? shellExpansionHint(named, project.cwd) : undefined;
  if (hint !== undefined) stderr.print([[`Note: ${hint}`]]);
  return project;
}
