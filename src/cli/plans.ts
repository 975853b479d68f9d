// `plan --out` and `apply --plan`. Runs without those flags don't load this file.
import type { Report } from '../engine/events/report.js';
import { outputPath } from '../input/replace-file.js';
import { systemReason } from '../input/system-error.js';
import {
  applyPlan,
  makePlan,
  openProjectFor,
  readPlan,
  writePlan,
  type SavedPlan,
} from '../jobs/plans/index.js';
import type { Context } from './command.js';
import { converge, type Converging } from './converge.js';
import { projectOf } from './project.js';

/** Makes a plan with its view and summary. There is none if the run as a whole was refused or stopped. */
export async function showPlan(context: Context): Promise<{ report: Report; plan?: SavedPlan }> {
  let plan: SavedPlan | undefined;
  const run: Converging['run'] = async (project, options) => {
    const made = await makePlan(project, options);
    ({ plan } = made);
    return made.report;
  };
  const report = await converge(context, { operations: true, run });
  return { report, plan };
}

export async function savePlan(context: Context, file: string): Promise<Report> {
  outputPath(file, '--out');
  const { report, plan } = await showPlan(context);
  try {
    if (plan) writePlan(file, plan);
    else context.stderr.print([[`${file} was not written, since there is no plan.`]]);
  } catch (error) {
    const message = `--out ${file} was not written: ${systemReason(error)}.`;
    return { ...report, error: { code: 'plan-file', message } };
  }
  return report;
}

export function applySavedPlan(context: Context, file: string): Promise<Report> {
  // The file is read within `converge`, so that --metrics reports a plan that is refused.
  let plan: SavedPlan | undefined;
  const saved = (): SavedPlan => (plan ??= readPlan(file));
  return converge(context, {
    open: () => projectOf(context, (options) => openProjectFor(saved(), options)),
    run: (project, options) => applyPlan(project, saved(), options),
  });
}
