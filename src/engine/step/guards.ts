import type { Step } from '../../compile/model/plan.js';
import { requireContext } from '../../platform/api/command-context.js';
import type { Host } from '../../platform/api/host.js';
import type { Command } from '../../platform/api/operation.js';
import type { HostAccess } from '../access/host-access.js';
import type { TimeLeft } from '../access/probe-loader.js';
import { testInTime } from './test-in-time.js';

/** Whether all paths of the step's `creates` exist. A relative path starts in the step's `cwd`. */
export async function createsExist({ guards, definition, args }: Step, host: Host): Promise<boolean> {
  const base = definition.guardContext?.(args).cwd ?? host.identity.cwd;
  const paths = guards.creates.map((path) =>
    host.paths.isAbsolute(path) ? path : base + host.paths.sep + path,
  );
  return (await Promise.all(paths.map((path) => host.exists(path)))).every(Boolean);
}

export const UNLESS_SUCCEEDED = 'its "unless" succeeded';

/** The step's guard commands, in the context in which they run. */
export async function guardCommands(
  { guards, definition, args }: Step,
  access: HostAccess,
): Promise<Record<'onlyif' | 'unless', Command[]>> {
  const context = definition.guardContext?.(args);
  // A guard that can't start, as with a missing `cwd`, is an error. Its exit status would read as a plain no.
  if (context) await requireContext(access.track().host, context);
  const inContext = (command: string): Command => ({ ...context, command });
  return { onlyif: guards.onlyif.map(inContext), unless: guards.unless.map(inContext) };
}

export const allSucceeded = (commands: readonly Command[], codes: readonly number[] = []): boolean =>
  codes.length === commands.length && codes.every((code) => code === 0);

/** Why a guard stops the step, if one does. Guard commands are assumed to only read. */
export async function stoppedByGuard(
  step: Step,
  access: HostAccess,
  timeLeft: TimeLeft,
): Promise<string | undefined> {
  const { creates, onlyif, unless } = step.guards;
  if (creates.length > 0 && (await createsExist(step, access.track().host)))
    return `${creates.join(' and ')} ${creates.length > 1 ? 'exist' : 'exists'}`;
  if (onlyif.length + unless.length === 0) return undefined;

  const commands = await guardCommands(step, access);
  const groups = [commands.onlyif, commands.unless];
  const [onlyifCodes = [], unlessCodes] = await testInTime('A guard', groups, access, timeLeft());
  const refusal = onlyifCodes.findIndex((code) => code !== 0);
  if (refusal >= 0)
    return `onlyif "${onlyif[refusal]?.trim() ?? ''}" gave exit ${String(onlyifCodes[refusal])}`;
  return unless.length > 0 && allSucceeded(commands.unless, unlessCodes) ? UNLESS_SUCCEEDED : undefined;
}
