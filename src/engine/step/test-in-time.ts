import type { Command } from '../../platform/api/operation.js';
import { HostError } from '../../platform/api/probe.js';
import type { HostAccess } from '../access/host-access.js';

/** The exit statuses that a host gives for a test that timed out, and what they say of its processes. */
const ENDINGS = new Map([
  [137, 'was ended'],
  [138, 'some of its processes could not be ended'],
]);

/** Runs guards or `check_cmd`, and returns their exit statuses. Throws on a timeout, which is neither yes nor no. */
export async function testInTime(
  subject: string,
  groups: readonly (readonly Command[])[],
  access: HostAccess,
  limitMs: number | undefined,
): Promise<readonly (readonly number[])[]> {
  if (limitMs !== undefined && limitMs <= 0)
    throw new HostError(`${subject} timed out before it could start.`);
  const started = performance.now();
  const codes = await access.waitFor(
    access.session.test(
      groups.map((group) => group.map((command) => access.inEnvironment(command))),
      limitMs,
    ),
  );
  const isLate = performance.now() - started >= (limitMs ?? Infinity);
  const ending = ENDINGS.get(codes.flat().at(-1) ?? 0);
  if (isLate && ending) throw new HostError(`${subject} timed out, and ${ending}.`);
  return codes;
}
