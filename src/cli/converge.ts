import type { Report } from '../engine/report.js';
import { apply } from '../jobs/apply.js';
import { progressView, silentView } from '../views/run/choose.js';
import { summaryLines } from '../views/run/summary.js';
import type { Context } from './command.js';
import { projectOf } from './project.js';
import { recordOptions } from './recording.js';

/** One run with its view and its summary: the body of `apply`, `plan` and `demo`. */
export async function converge(context: Context, { operations = false } = {}): Promise<Report> {
  const { targets, flags, stop, abandon } = context;
  const { state: states, dryRun, diff, parallel, quiet, json } = flags;
  const project = await projectOf(context);
  const view = json || quiet ? silentView(context.stderr) : await progressView(context.stdout, abandon);
  const shown = { diff: view.wants?.diff ? true : diff, liveOutput: view.wants?.liveOutput };
  const options = { targets, states, dryRun, ...shown, parallel, stop, abandon, onEvent: view.onEvent };
  const report = await apply(project, { ...options, ...recordOptions(context) }).finally(() => view.close());
  if (!json) context.show(summaryLines(report, { diff, operations, quiet }));
  return report;
}
