import type { Step } from '../../compile/model/plan.js';
import { isFatal } from '../../platform/session/errors.js';
import type { HostAccess } from '../access/host-access.js';
import { allSucceeded, guardCommands } from '../step/guards.js';
import { testInTime } from '../step/test-in-time.js';

/**
 * Runs the `unless` commands of neighbouring steps in one request. The host stops at the first command that fails, so a
 * guard runs only once all steps before it have turned out to do nothing.
 *
 * Returns, for each step whose guard ran, whether that stops it. It ends before a guard that can't start, so that its
 * step runs alone and reports why.
 */
export async function runSharedGuards(steps: readonly Step[], access: HostAccess): Promise<boolean[]> {
  const prepared = await Promise.allSettled(steps.map((step) => guardCommands(step, access)));
  const groups = [];
  for (const each of prepared) {
    if (each.status === 'fulfilled') groups.push(each.value.unless);
    else if (isFatal(each.reason)) throw each.reason;
    else break;
  }
  if (groups.length < 2) return [];
  const codes = await testInTime('A guard', groups, access, undefined);
  const stops = groups.map((group, index) => allSucceeded(group, codes[index]));
  return stops.slice(0, stops.indexOf(false) + 1 || undefined);
}
