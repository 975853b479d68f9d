import type { Outside, Plan, Step, StepKey } from '../../compile/model/plan.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Session } from '../../platform/session/session.js';
import type { HostVerdict } from '../fleet/visit-hosts.js';
import type { TargetResult } from '../step/requisites.js';
import type { CrossHost } from './cross-host.js';
import { runHost, type HostRunContext } from './run-host.js';
import { withoutWriting } from './without-writing.js';

/**
 * Checks the outside steps that `plan` needs, in a dry run that reports nothing. It comes before the host's first step,
 * so that `plan` and `apply` find the same. Returns their results, or the verdict on a host that was lost.
 */
export async function checkOutside(
  host: InventoryHost,
  session: Session,
  { plan, outside, crossHost }: { plan: Plan; outside: Outside; crossHost: CrossHost },
  context: HostRunContext,
): Promise<Map<StepKey, TargetResult> | HostVerdict> {
  const needed = new Set(plan.flatMap(({ requisites }) => Object.values(requisites).flat()));
  const wanted = outside.steps.filter(({ key }) => needed.has(key));
  const wrong = new Map<StepKey, string>();
  // A dry run sees planned changes, so a step may look right only because another is wrong. It is checked again without that one.
  for (let open = wanted.flatMap(({ check }) => check ?? []); open.length > 0;) {
    const found = await findWrong(host, session, outside.planFor(open), crossHost, context);
    if ('status' in found) return found;
    const right = open.filter(({ key }) => !found.has(key));
    for (const [key, comment] of found) if (!wrong.has(key)) wrong.set(key, comment);
    open = right.length < open.length ? right : [];
  }

  const checked = new Map<StepKey, TargetResult>();
  for (const { key, label, check, advice } of wanted) {
    const { id, function: called, sls } = label;
    const comment = check && wrong.get(check.key);
    if (comment === undefined) {
      checked.set(key, { id, function: called, status: 'ok' });
      continue;
    }
    const unmet = `${id} (${called}) of the state ${sls}, which is not right (${comment}). ${advice}`;
    checked.set(key, { id, function: called, status: 'failed', unmet, cause: { host: host.name, id } });
  }
  return checked;
}

/** Makes one dry run of `steps`. Returns the first line of the comment of each that is not right. */
async function findWrong(
  host: InventoryHost,
  session: Session,
  steps: Plan,
  crossHost: CrossHost,
  context: HostRunContext,
): Promise<Map<StepKey, string> | HostVerdict> {
  const wrong = new Map(steps.map(({ key }) => [key, 'it was not checked']));
  const alone: CrossHost = {
    waitFor: () => Promise.resolve(new Map()),
    route: (step, own, run) => crossHost.route({ ...step, runOnce: false }, own, run),
    stampsFor: () => Promise.resolve([]),
    finished({ key, listenerOf }: Step, result) {
      if (result?.status === 'ok') wrong.delete(key);
      else if (result) wrong.set(listenerOf ?? key, result.comment.split('\n', 1).join(''));
    },
  };
  // A step with `failhard` must not keep the others from being checked.
  const plan = steps.map((step) => ({ ...step, failhard: false }));
  const verdict = await runHost(
    host,
    withoutWriting(session),
    { plan, whole: steps, isComplete: false, crossHost: alone },
    { ...context, dryRun: true, diff: false, liveOutput: false, emit: () => undefined },
  );
  return verdict.error ? verdict : wrong;
}
