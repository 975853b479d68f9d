import type { Step } from '../../compile/model/plan.js';
import { requireContext } from '../../platform/api/command-context.js';
import type { HostAccess } from '../access/host-access.js';
import type { TimeLeft } from '../access/probe-loader.js';
import { testInTime } from './test-in-time.js';

/** Whether the step has `creates`, and all those paths exist. A relative path starts in the step's `cwd`. */
export async function createsExist({ guards, definition, args }: Step, access: HostAccess): Promise<boolean> {
  if (guards.creates.length === 0) return false;
  const { host } = access.track();
  const base = definition.guardContext?.(args).cwd ?? host.identity.cwd;
  const paths = guards.creates.map((path) =>
    host.paths.isAbsolute(path) ? path : base + host.paths.sep + path,
  );
  return (await Promise.all(paths.map((path) => host.exists(path)))).every(Boolean);
}

/** Why a guard stops the step, if one does. Guard commands are assumed to only read. */
export async function stoppedByGuard(
  step: Step,
  access: HostAccess,
  timeLeft: TimeLeft,
): Promise<string | undefined> {
  const { creates, onlyif, unless } = step.guards;
  if (await createsExist(step, access))
    return `${creates.join(' and ')} ${creates.length > 1 ? 'exist' : 'exists'}`;
  if (onlyif.length + unless.length === 0) return undefined;

  const context = step.definition.guardContext?.(step.args);
  // A guard that can't start, as with a missing `cwd`, is an error. Its exit status would read as a plain no.
  if (context) await requireContext(access.track().host, context);
  const groups = [onlyif, unless].map((commands) => commands.map((command) => ({ ...context, command })));
  const [onlyifCodes = [], unlessCodes = []] = await testInTime('A guard', groups, access, timeLeft());
  const refusal = onlyifCodes.findIndex((code) => code !== 0);
  if (refusal >= 0)
    return `onlyif "${onlyif[refusal]?.trim() ?? ''}" gave exit ${String(onlyifCodes[refusal])}`;
  const satisfied =
    unless.length > 0 && unlessCodes.length === unless.length && unlessCodes.every((code) => code === 0);
  return satisfied ? 'its "unless" succeeded' : undefined;
}
