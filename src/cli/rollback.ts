import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Project } from '../project/open.js';
import type { Choice } from '../jobs/format.js';
import { jobToRollBack, rollback } from '../jobs/rollback.js';
import type { Context } from './command.js';
import { runWithView } from './converge.js';
import { fleetResult, type CommandResult } from './result.js';
import { projectOf } from './project.js';

/** Implements `tssh rollback`. */
export async function runRollbackCommand({ targets: [id], ...rest }: Context): Promise<CommandResult> {
  const context = { ...rest, targets: [] };
  const { host: targets, quiet, events, dryRun = false, force, detailedExitCode } = context.flags;
  const current = await projectOf(context);
  const { job, choice, started, user } = jobToRollBack(current, { job: id, targets }).header;
  const project = await projectOfJob(current, choice, context);
  if (!quiet && events === undefined)
    context.show([[`Rolling back job ${job}, run by ${user} at ${started}`]]);
  const report = await runWithView(context, project, dryRun, (options) =>
    rollback(project, { ...options, job, targets, force }),
  );
  return fleetResult(report, detailedExitCode);
}

/**
 * Opens the project with the inventory, states, pillar and vars that the job used, because those decide which
 * machines its host names meant and which steps watch the restored files. Flags take precedence, and `current`
 * supplies any path that is missing.
 */
async function projectOfJob(current: Project, choice: Choice, context: Context): Promise<Project> {
  const { flags } = context;
  const ifAllExist = (paths: readonly string[] | undefined): string[] | undefined =>
    paths?.every((path) => existsSync(path)) ? [...paths] : undefined;
  const inventory = flags.inventory ?? ifAllExist(choice.inventory) ?? [...current.given.inventory];
  const states = flags.states ?? ifAllExist(choice.stateFolders) ?? [...current.stateRoots];
  const currentPillar = [current.pillar ?? []].flat();
  const pillar =
    flags.pillar ??
    ifAllExist(choice.pillar === undefined ? undefined : [choice.pillar].flat()) ??
    currentPillar;
  const saltConfig = flags.saltConfig ?? ifAllExist([choice.saltConfig ?? []].flat())?.[0];
  const vars = [...(choice.vars ?? []), ...(flags.var ?? [])];
  if (
    isDeepStrictEqual(
      [inventory, states, pillar, saltConfig, vars],
      [
        current.given.inventory,
        current.stateRoots,
        currentPillar,
        current.given.saltConfig,
        current.given.vars,
      ],
    )
  )
    return current;
  return projectOf({ ...context, flags: { ...flags, inventory, states, pillar, saltConfig, var: vars } });
}
