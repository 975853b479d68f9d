// `apply --rollback-on-failure`: the rollback of one host, within the run that failed there.
import type { Plan } from '../../../compile/model/plan.js';
import { HostAccess } from '../../access/host-access.js';
import type { Emit } from '../../events/events.js';
import { verdictAfter, type HostVerdict } from '../../fleet/visit-hosts.js';
import { StepRecorder } from '../../host/results.js';
import type { HostRunContext } from '../../host/run-host.js';
import { runPlan, type PlanContext } from '../../host/run-plan.js';
import { needsUndoing, prepareRollback } from './host-rollback.js';

/** Puts back what this job changed on a host whose steps have all had their turn. The host fails in any case. */
export async function rollBackFailedHost(
  host: string,
  whole: Plan,
  { access, pending, recorder }: PlanContext,
  { job, emit, stop, batching, liveOutput }: HostRunContext,
): Promise<HostVerdict> {
  const notice = (message: string): void => recorder.notice(message);
  if (stop?.aborted) {
    notice(`Not rolled back, because the run was interrupted. "tssh rollback ${job}" does it.`);
    return { status: 'failed', error: null };
  }
  const changed = [...recorder.results.values()].filter(needsUndoing);
  for (const { id, function: name, ranOn = host, began } of changed)
    if (ranOn !== host && (began?.files ?? began?.commands))
      notice(`Not rolled back: ${id} (${name}), which ran on ${ranOn}.`);
  const {
    hostPlan,
    error = null,
    isEmpty,
  } = await prepareRollback(access.session, {
    job,
    steps: changed.filter(({ ranOn = host }) => ranOn === host),
    force: false,
    states: () => Promise.resolve(whole),
    notice,
  });
  if (isEmpty) return { status: 'failed', error };

  const first = recorder.results.size;
  emit({ type: 'host-planned', host, steps: first + hostPlan.plan.length });
  const undoing = new StepRecorder(host, asLaterSteps(emit, first));
  pending.addTriggers(hostPlan.reactionsTo);
  const fatal = await runPlan(hostPlan.plan, {
    access: new HostAccess(access.session, { ...access.mode, skipsBackups: true }),
    pending,
    recorder: undoing,
    stop,
    batching,
    liveOutput,
  });
  const isWhole = !error && undoing.count('failed') + undoing.count('skipped') === 0;
  notice(
    isWhole
      ? "A step failed, so this job's files were rolled back."
      : `A step failed, and the rollback is incomplete. "tssh rollback ${job}" tries again.`,
  );
  return fatal ? verdictAfter(fatal) : { status: 'failed', error };
}

/** Numbers the rollback's steps after the host's own `first` steps, and marks their results. */
function asLaterSteps(emit: Emit, first: number): Emit {
  return (event) => {
    if (event.type === 'step-finished' || event.type === 'step-revised')
      emit({ ...event, index: first + event.index, step: { ...event.step, rollback: true } });
    else emit('index' in event ? { ...event, index: first + event.index } : event);
  };
}
