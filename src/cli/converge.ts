import type { Emit } from '../engine/events/events.js';
import { masked } from '../engine/events/masking.js';
import type { Project } from '../project/open.js';
import type { Report } from '../engine/events/report.js';
import { apply, type ApplyOptions } from '../jobs/apply.js';
import { progressView, silentView } from '../views/run/choose.js';
import { summaryLines } from '../views/run/summary.js';
import type { Context } from './command.js';
import { openEventLog } from './event-log.js';
import { fleetOptionsOf } from './fleet-flags.js';
import { fitHeapTo } from './heap.js';
import { projectOf } from './project.js';
import { setActiveView } from './prompts.js';
import { recordOptions } from './recording.js';
import { sessionOptionsOf } from './session-flags.js';

/** The options that `apply` and `rollback` share. They come from the flags and the view. */
type CommonRunOptions = Omit<ApplyOptions, 'states' | 'only' | 'skip' | 'retryFailed'>;

export interface Converging {
  /** The summary lists each step's planned operations. */
  readonly operations?: boolean;
  /** Takes the place of opening the project that the flags describe. */
  readonly open?: () => Promise<Project>;
  /** Takes the place of `apply`. */
  readonly run?: typeof apply;
}

/** Runs one apply or dry run, with its view, summary and metrics. `apply`, `plan` and `demo` use it. */
export async function converge(
  context: Context,
  { operations = false, open, run: work = apply }: Converging = {},
): Promise<Report> {
  const { metrics, state: states, only, skip, retryFailed, rollbackOnFailure, prune } = context.flags;
  async function run(): Promise<Report> {
    const project = await (open?.() ?? projectOf(context));
    return runWithView(context, project, operations, (options) =>
      work(project, { ...options, states, only, skip, retryFailed, rollbackOnFailure, prune }),
    );
  }
  if (metrics === undefined) return run();
  const { withMetrics } = await import('./metrics-file.js');
  return withMetrics(metrics, context.stderr, run);
}

/**
 * Calls `run` with a progress view and the `--events` log attached, and then prints the summary. With
 * `operations`, the summary lists each step's planned operations.
 */
export async function runWithView(
  context: Context,
  project: Project,
  operations: boolean,
  run: (options: CommonRunOptions) => Promise<Report>,
): Promise<Report> {
  const { flags, abandon } = context;
  const { dryRun, diff, quiet, markdown } = flags;
  if (!dryRun && !flags.json) context.treatOutputAsLog();
  const log = openEventLog(context, project);
  const machineOutput = flags.json === true || log.takesStdout;
  const view =
    machineOutput || quiet || markdown
      ? silentView(context.stderr)
      : await progressView(context.stdout, abandon, flags.verbose !== undefined);
  setActiveView(view);
  const viewOptions = { diff: view.wants?.diff ? true : diff, liveOutput: view.wants?.liveOutput };
  const onEvent: Emit = (event) => {
    if (event.type === 'run-started') fitHeapTo(event.hosts.length);
    log.add(event);
    view.onEvent(event);
  };
  const options = { ...fleetOptionsOf(context), ...sessionOptionsOf(flags), dryRun, ...viewOptions, onEvent };
  const report = await run({ ...options, warnings: !quiet, ...recordOptions(context) }).finally(() => {
    log.close();
    return view.close();
  });
  const linesOf = markdown ? (await import('../views/markdown.js')).markdownLines : summaryLines;
  // Markdown gets published, so it is masked again for the secrets that became known after a step was reported.
  const shown = markdown ? masked(project.secrets, report) : report;
  if (!machineOutput) context.show(linesOf(shown, { diff, operations, quiet }));
  return report;
}
