import type { Outside, Plan, Step, StepKey } from '../../compile/model/plan.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Session } from '../../platform/session/session.js';
import type { HostVerdict } from '../fleet/visit-hosts.js';
import type { TargetResult } from '../step/requisites.js';
import type { CrossHost } from './cross-host.js';
import type { ResultWithOutput } from './results.js';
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
  const results = new Map<StepKey, ResultWithOutput | undefined>();
  const alone: CrossHost = {
    waitFor: () => Promise.resolve(new Map()),
    route: (step, own, run) => crossHost.route({ ...step, runOnce: false }, own, run),
    stampsFor: () => Promise.resolve([]),
    finished: ({ key }: Step, result) => void results.set(key, result),
  };
  const checks = outside.planFor(wanted.flatMap(({ check }) => check ?? []));
  const verdict = await runHost(
    host,
    withoutWriting(session),
    // A step with `failhard` must not keep the others from being checked.
    {
      plan: checks.map((step) => ({ ...step, failhard: false })),
      whole: checks,
      isComplete: false,
      crossHost: alone,
    },
    { ...context, dryRun: true, diff: false, liveOutput: false, emit: () => undefined },
  );
  if (verdict.error) return verdict;

  const checked = new Map<StepKey, TargetResult>();
  for (const { key, label, check, advice } of wanted) {
    const { id, function: called, sls } = label;
    const result = check && results.get(check.key);
    if (!check || result?.status === 'ok') {
      checked.set(key, { id, function: called, status: 'ok' });
      continue;
    }
    const [comment = ''] = (result?.comment ?? '').split('\n', 1);
    const unmet = `${id} (${called}) of the state ${sls}, which is not right (${comment}). ${advice}`;
    checked.set(key, { id, function: called, status: 'failed', unmet, cause: { host: host.name, id } });
  }
  return checked;
}
