import type { Emit } from '../engine/events.js';
import type { Report } from '../engine/report.js';
import { apply } from '../jobs/apply.js';
import { progressView, silentView } from '../views/run/choose.js';
import { summaryLines } from '../views/run/summary.js';
import type { Context } from './command.js';
import { openEventLog } from './event-log.js';
import { fleetOptionsOf } from './fleet-flags.js';
import { projectOf } from './project.js';
import { recordOptions } from './recording.js';

/** One run with its view and its summary: the body of `apply`, `plan` and `demo`. */
export async function converge(context: Context, { operations = false } = {}): Promise<Report> {
  const { metrics } = context.flags;
  if (metrics === undefined) return shownRun(context, operations);
  const { withMetrics } = await import('./metrics-file.js');
  return withMetrics(metrics, context.stderr, () => shownRun(context, operations));
}

async function shownRun(context: Context, operations: boolean): Promise<Report> {
  const { flags, abandon } = context;
  const { state: states, only, retryFailed, dryRun, diff, quiet } = flags;
  const project = await projectOf(context);
  const log = openEventLog(context, project);
  const forPrograms = flags.json === true || log.takesStdout;
  const view =
    forPrograms || quiet ? silentView(context.stderr) : await progressView(context.stdout, abandon);
  const shown = { diff: view.wants?.diff ? true : diff, liveOutput: view.wants?.liveOutput };
  const onEvent: Emit = (event) => {
    log.add(event);
    view.onEvent(event);
  };
  const options = { ...fleetOptionsOf(context), states, only, retryFailed, dryRun, ...shown, onEvent };
  const report = await apply(project, { ...options, warnings: !quiet, ...recordOptions(context) }).finally(
    () => {
      log.close();
      return view.close();
    },
  );
  if (!forPrograms) context.show(summaryLines(report, { diff, operations, quiet }));
  return report;
}
