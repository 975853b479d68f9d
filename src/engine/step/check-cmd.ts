import type { Step } from '../../compile/model/plan.js';
import type { HostAccess } from '../access/host-access.js';
import type { StepOutcome } from './outcome.js';

/** Runs a step's `check_cmd`. Those commands decide whether the step succeeded, whatever its `own` outcome was. */
export async function runCheckCommands(
  { guards, definition, args }: Step,
  own: StepOutcome,
  access: HostAccess,
  limitMs: number | undefined,
): Promise<StepOutcome> {
  const commands = guards.check_cmd;
  if (commands.length === 0 || access.mode.dryRun || (limitMs !== undefined && limitMs <= 0)) return own;
  const context = definition.guardContext?.(args);
  const [codes = []] = await access.waitFor(
    access.session.test([commands.map((command) => ({ ...context, command }))], limitMs),
  );
  const refusal = commands.findIndex((_, index) => codes[index] !== 0);
  if (refusal >= 0) {
    const why = `check_cmd "${commands[refusal]?.trim() ?? ''}" gave exit ${String(codes[refusal])}`;
    return { ...own, status: 'failed', comment: `${why}, after: ${own.comment}` };
  }
  if (own.status !== 'failed') return own;
  const status = Object.keys(own.changes).length > 0 ? 'changed' : 'ok';
  return { ...own, status, comment: `check_cmd succeeded, after: ${own.comment}` };
}
