import { isatty } from 'node:tty';
import { InputError } from '../input/problem.js';
import { applyPlan } from '../jobs/plans/index.js';
import { askToApply, hostsToChange } from '../views/confirm.js';
import { summaryLines } from '../views/run/summary.js';
import type { Context } from './command.js';
import { converge } from './converge.js';
import type { Flags } from './flags.js';
import { showPlan } from './plans.js';
import { EXIT, fleetResult, type CommandResult } from './result.js';

/** Flags that pace the real run or report on it. The dry run that makes the plan ignores them. */
const FLAGS_NOT_FOR_PLAN = ['batch', 'maxFail', 'splay', 'events', 'metrics'];

/** Implements `apply --confirm`: shows a plan, asks, and applies exactly that after a yes. */
export async function confirmAndApply(context: Context): Promise<CommandResult> {
  const { flags, stdout, stderr, stop } = context;
  const machineOutput = flags.json === true || flags.events === true || flags.events === '-';
  const terminal = isatty(2) ? stderr : stdout;
  if (!isatty(0) || !(isatty(2) || (isatty(1) && !machineOutput))) {
    const message =
      '--confirm needs a terminal to ask on. Without one, run "tssh plan --out FILE" and then "tssh apply --plan FILE".';
    throw new InputError('usage', { message });
  }
  const planFlags: Flags = Object.fromEntries(
    Object.entries(flags).filter(([name]) => !FLAGS_NOT_FOR_PLAN.includes(name)),
  );
  const detail = { diff: true, operations: true };
  const planning = {
    ...context,
    flags: { ...planFlags, json: machineOutput, dryRun: true, diff: true },
    show: () => undefined,
  };
  const { report: plan, plan: saved } = await showPlan(planning);
  // If stdout is redirected or carries JSON, show the plan on the terminal, where the question is asked.
  const lines = summaryLines(plan, { ...detail, quiet: flags.quiet });
  if (!machineOutput) context.show(lines);
  if (machineOutput || !isatty(1)) terminal.print(lines);

  if (!saved || stop.aborted || hostsToChange(plan).length === 0) return fleetResult(plan);
  if (await askToApply(plan, terminal, stop)) {
    const report = await converge(context, { run: (project, options) => applyPlan(project, saved, options) });
    return fleetResult(report, flags.detailedExitCode);
  }
  const error = { code: 'declined', message: 'The plan was not confirmed, and nothing was changed.' };
  return { document: { ...plan, error }, exitCode: EXIT.failed };
}
