import type { Step } from '../../compile/model/plan.js';
import type { HostAccess } from '../access/host-access.js';
import { explain } from './check.js';
import type { StepOutcome } from './outcome.js';
import { testInTime } from './test-in-time.js';

/** Runs a step's `check_cmd`. Those commands decide whether the step succeeded, whatever its `own` outcome was. */
export async function runCheckCommands(
  step: Step,
  own: StepOutcome,
  access: HostAccess,
  limitMs: number | undefined,
): Promise<StepOutcome> {
  const { guards, definition, args } = step;
  const commands = guards.check_cmd;
  if (commands.length === 0 || access.mode.dryRun) return own;
  if (own.status === 'failed' && limitMs !== undefined && limitMs <= 0) return own;
  const context = definition.guardContext?.(args);
  const group = commands.map((command) => ({ ...context, command }));
  let codes: readonly number[];
  try {
    [codes = []] = await testInTime('check_cmd', [group], access, limitMs);
  } catch (error) {
    return { ...own, status: 'failed', comment: `${explain(step, error)} Before that: ${own.comment}` };
  }
  const refusal = commands.findIndex((_, index) => codes[index] !== 0);
  if (refusal >= 0) {
    const why = `check_cmd "${commands[refusal]?.trim() ?? ''}" gave exit ${String(codes[refusal])}`;
    return { ...own, status: 'failed', comment: `${why}, after: ${own.comment}` };
  }
  if (own.status !== 'failed') return own;
  const status = Object.keys(own.changes).length > 0 ? 'changed' : 'ok';
  return { ...own, status, comment: `check_cmd succeeded, after: ${own.comment}` };
}
