import type { Plan } from '../../compile/model/plan.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Session, SessionOptions } from '../../platform/session/session.js';
import { pathKey } from '../../resources/api/things.js';
import type { Secrets } from '../../secrets/index.js';
import { HostAccess } from '../access/host-access.js';
import type { Emit } from '../events/events.js';
import { currentUser } from '../fleet/current-user.js';
import { verdictAfter, type HostVerdict } from '../fleet/visit-hosts.js';
import type { ProjectRun, RunParts } from '../prune/project-run.js';
import { inheritReloads, runReloads } from '../step/definition-reloads.js';
import { PendingReactions, type PendingReactionsOptions } from '../step/pending-reactions.js';
import { warnOfExposedSecrets } from './exposed-secrets.js';
import { recover, type RecoveryOptions } from './recovery.js';
import { StepRecorder } from './results.js';
import { describeNewLogin } from './confirm-or-revert.js';
import { runPlan, type PlanContext } from './run-plan.js';

/** The options of `apply` and `rollback` that concern one host's run. */
export interface HostRunOptions {
  readonly dryRun?: boolean;
  /** Put unified diffs into the steps' `changes`. */
  readonly diff?: boolean;
  /** Send `step-output` events. */
  readonly liveOutput?: boolean;
  /** How long to wait for another run's lock on a host. */
  readonly lockWaitMs?: number;
  /** How long to try for a connection that was lost after the host was changed. */
  readonly reconnectMs?: number;
  readonly stop?: AbortSignal;
}

export interface HostRunContext extends HostRunOptions, Pick<PlanContext, 'batching'> {
  readonly job: string;
  readonly emit: Emit;
  readonly secrets: Secrets;
  /** Runs on a host that is held. A rollback does, since that is what an operator does during a hold. */
  readonly despiteHold?: boolean;
}

export interface HostPlan
  extends
    Pick<PlanContext, 'recompile' | 'crossHost' | 'gate' | 'checked'>,
    Pick<RecoveryOptions, 'states'>,
    Pick<PendingReactionsOptions, 'reactionsTo'> {
  /** The steps to run. */
  readonly plan: Plan;
  /** All of the host's steps, also those that `--only` leaves out. Their reactions are recorded as pending too. */
  readonly whole: Plan;
  /** `whole` comes from the top file, and not from `--state`. */
  readonly isComplete: boolean;
  /** Set for a host with a `project`. */
  readonly startProject?: (parts: RunParts) => ProjectRun;
  /** Called after the last step if one has failed, while the session still has the lock. */
  readonly afterFailure?: (run: PlanContext) => Promise<HostVerdict>;
}

/** A dry run only reads the state folder. A real run takes the host's lock. */
export function sessionForRun(
  { name, stateDir, login }: InventoryHost,
  { job, dryRun, lockWaitMs, reconnectMs, despiteHold, emit }: HostRunContext,
): Omit<SessionOptions, 'name'> {
  const onActivity: SessionOptions['onActivity'] = (activity) =>
    emit({ type: 'host-activity', host: name, activity });
  if (dryRun) return { peek: { stateDir }, reconnectMs, onActivity };
  const onNewLogin: SessionOptions['onNewLogin'] = (changed) =>
    emit({ type: 'host-notice', host: name, message: describeNewLogin(changed) });
  const lock = { who: `${currentUser()} (pid ${process.pid})`, waitMs: lockWaitMs, despiteHold };
  return {
    job: { id: job, stateDir, lock, silenceMs: 2 * login.silenceTimeoutMs },
    reconnectMs,
    onActivity,
    onNewLogin,
  };
}

/** Takes one host through its plan. */
export async function runHost(
  { name: host }: InventoryHost,
  session: Session,
  {
    plan,
    whole,
    isComplete,
    states,
    reactionsTo,
    recompile,
    crossHost,
    gate,
    checked,
    afterFailure,
    startProject,
  }: HostPlan,
  { job, dryRun = false, diff = false, liveOutput, emit, secrets, stop, batching }: HostRunContext,
): Promise<HostVerdict> {
  emit({ type: 'host-planned', host, steps: plan.length });
  const recorder = new StepRecorder(host, emit);
  const known = secrets.forRecords;
  const mask = (text: string): string => known.mask(text);
  const pending = new PendingReactions(whole, { job, session, mask, reactionsTo });
  const secretFiles = new Set(
    whole.flatMap(({ definition, args }) => definition.secretFile?.(args) ?? []).map(pathKey),
  );
  const access = new HostAccess(session, {
    dryRun,
    diff,
    secrets: known,
    showsSecrets: secrets.shown,
    isSecretFile: (path) => secretFiles.has(pathKey(path)),
    onCommand: warnOfExposedSecrets(known, (message) => recorder.notice(message)),
  });
  const reloads = inheritReloads(access);
  for (const notice of recover(session.stateFolder, pending, { job, dryRun, isComplete, states, reloads }))
    recorder.notice(notice);
  const record = startProject?.({ job, access, pending, recorder, secrets: known });
  await record?.begin(plan);
  const fatal = await runPlan(plan, {
    record,
    access,
    pending,
    recorder,
    stop,
    crossHost,
    gate,
    checked,
    batching,
    liveOutput,
    recompile,
  });

  const [changed, failed] = [recorder.count('changed'), recorder.count('failed')];
  if (changed > 0 || [...recorder.results.values()].some(({ began }) => began?.files ?? began?.commands))
    session.log(`job ${job} by ${currentUser()}: ${changed} changed, ${failed} failed`);
  const wasRolledBack = afterFailure !== undefined && failed > 0 && !fatal;
  const verdict = fatal
    ? verdictAfter(fatal)
    : await (wasRolledBack ? afterFailure({ access, pending, recorder }) : finishSteps(access, recorder));
  if (!record) return verdict;
  return { ...verdict, orphans: await record.finish({ isLost: fatal !== undefined, wasRolledBack }) };
}

async function finishSteps(access: HostAccess, recorder: StepRecorder): Promise<HostVerdict> {
  const message = await runReloads(access);
  return message === undefined
    ? { status: recorder.status, error: null }
    : { status: 'failed', error: { code: 'reload-failed', message } };
}
