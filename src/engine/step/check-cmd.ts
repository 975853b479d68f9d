import type { Step } from '../../compile/model/plan.js';
import type { Conclusion } from './result.js';
import type { HostAccess } from '../access/host-access.js';

/** With `check_cmd`, those commands say whether the step succeeded, whatever it said itself. */
export async function judgedByCommands(
  { guards, definition, args }: Step,
  own: Conclusion,
  bench: HostAccess,
  limitMs: number | undefined,
): Promise<Conclusion> {
  const commands = guards.check_cmd;
  if (commands.length === 0 || bench.mode.dryRun || (limitMs !== undefined && limitMs <= 0)) return own;
  const context = definition.guardContext?.(args);
  const [codes = []] = await bench.session.test(
    [commands.map((command) => ({ ...context, command }))],
    limitMs,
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
