import type { Plan } from '../compile/plan.js';
import type { InventoryHost } from '../inventory/index.js';
import type { Session, SessionOptions } from '../platform/platform.js';
import type { Emit } from './events.js';
import { standingAfter, type Standing } from './fleet.js';
import { runPlan, type Route } from './plan-run.js';
import { Workbench } from './workbench.js';

/** What a caller may say of how each host is run. */
export interface HostRunOptions {
  readonly dryRun?: boolean;
  /** Put unified diffs into the steps' `changes`. */
  readonly diff?: boolean;
  /** Send `step-output` events. */
  readonly liveOutput?: boolean;
  readonly stop?: AbortSignal;
}

export interface HostRunSetting extends HostRunOptions {
  readonly job: string;
  readonly emit: Emit;
  readonly route?: Route;
}

/** What a run asks of each host's session. */
export function sessionForRun(
  host: InventoryHost,
  { job, dryRun }: HostRunSetting,
): Omit<SessionOptions, 'name'> {
  return dryRun ? {} : { job: { id: job, stateDir: host.stateDir } };
}

/** Takes one host through its plan. `whole` is the plan before it was narrowed to some of its steps. */
export async function runHost(
  host: InventoryHost,
  session: Session,
  { plan }: { readonly plan: Plan; readonly whole?: Plan },
  { dryRun = false, diff = false, emit, stop, route }: HostRunSetting,
): Promise<Standing> {
  emit({ type: 'host-planned', host: host.name, steps: plan.length });
  const bench = new Workbench(session, { dryRun, diff });
  const { status, fatal } = await runPlan(plan, { host: host.name, bench, emit, stop, route });
  return fatal ? standingAfter(fatal) : { status, error: null };
}
