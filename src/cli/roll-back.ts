import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Project } from '../project/open.js';
import type { Choice } from '../jobs/format.js';
import { jobToRollBack, rollback } from '../jobs/rollback.js';
import type { Context } from './command.js';
import { shownRun } from './converge.js';
import { fleetOutcome, type Outcome } from './outcome.js';
import { projectOf } from './project.js';

export async function rollBack({ targets: [id], ...rest }: Context): Promise<Outcome> {
  const context = { ...rest, targets: [] };
  const { host: targets, quiet, events, dryRun = false, force, detailedExitCode } = context.flags;
  const here = await projectOf(context);
  const { job, choice, started, user } = jobToRollBack(here, { job: id, targets }).header;
  const project = await asTheJobHadIt(here, choice, context);
  if (!quiet && events === undefined)
    context.show([[`Rolling back job ${job}, run by ${user} at ${started}`]]);
  const report = await shownRun(context, project, dryRun, (options) =>
    rollback(project, { ...options, job, targets, force }),
  );
  return fleetOutcome(report, detailedExitCode);
}

/** The job's own inventory, states and vars say which hosts were meant and what watches their files. Flags win. */
async function asTheJobHadIt(here: Project, choice: Choice, context: Context): Promise<Project> {
  const { flags } = context;
  const standing = (paths: readonly string[] | undefined): string[] | undefined =>
    paths?.every((path) => existsSync(path)) ? [...paths] : undefined;
  const inventory = flags.inventory ?? standing(choice.inventory) ?? [...here.given.inventory];
  const states = flags.states ?? standing(choice.stateFolders) ?? [...here.stateRoots];
  const pillar =
    flags.pillar ?? standing(choice.pillar === undefined ? undefined : [choice.pillar])?.[0] ?? here.pillar;
  const vars = [...(choice.vars ?? []), ...(flags.var ?? [])];
  if (
    pillar === here.pillar &&
    isDeepStrictEqual([inventory, states, vars], [here.given.inventory, here.stateRoots, here.given.vars])
  )
    return here;
  return projectOf({ ...context, flags: { ...flags, inventory, states, pillar, var: vars } });
}
