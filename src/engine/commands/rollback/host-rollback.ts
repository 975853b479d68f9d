// Plans the rollback of one host. The host's undo log says how to put each path back. The job's results say which
// paths that log must have, so that one which it has lost is named.
import type { Plan } from '../../../compile/model/plan.js';
import { HostError } from '../../../platform/api/probe.js';
import type { Session } from '../../../platform/session/session.js';
import { isStamp, type UndoEntry, type UndoLog } from '../../../platform/session/state-folder.js';
import { MASK } from '../../../secrets/masker.js';
import type { Failure, StepResult } from '../../events/events.js';
import { WHY_NO_BACKUP } from '../../host/missing-backups.js';
import type { HostPlan } from '../../host/run-host.js';
import { reactionKeyOf } from '../../step/pending-reactions.js';
import { rollbackPlan } from './plan.js';
import { restorationsOf, type Restoration } from './restorations.js';

export interface RollbackRequest extends Pick<Restoration, 'force' | 'notice'> {
  readonly job: string;
  /** The job's steps that may have changed this host. */
  readonly steps: readonly StepResult[];
  /** The host's plan, which says how to react. Undefined if the states do not compile. */
  readonly states: () => Promise<Plan | undefined>;
}

export interface HostRollback {
  readonly hostPlan: HostPlan;
  /** What is wrong with the undo log. The host fails, whatever its steps do. */
  readonly error: Failure | undefined;
  /** No changed file is known. */
  readonly isEmpty: boolean;
}

/** Whether the step has changed its host, or may have. The steps of `--rollback-on-failure` only undid others. */
export function needsUndoing({ status, changes, outcomeUnknown, began, rollback }: StepResult): boolean {
  if (rollback || status !== 'failed') return !rollback && status === 'changed';
  return Object.keys(changes).length > 0 || [outcomeUnknown, began?.files, began?.commands].includes(true);
}

export async function prepareRollback(session: Session, request: RollbackRequest): Promise<HostRollback> {
  const { steps, force, notice } = request;
  const { entries, error } = await readLog(session, request);
  const { paths, foldPath } = session.platform;
  const refusals = unloggedPaths(steps, entries, foldPath);
  const refused = new Set([...refusals.keys()].map(foldPath));
  const logged = restorationsOf(withRecordedSizes(entries, steps), paths, { force, notice });
  const restorations = [
    ...[...refusals].map(([path, refusal], index): Restoration => {
      return {
        path,
        refusal,
        order: logged.length + index,
        history: [],
        markers: [],
        requires: [],
        force,
        notice,
      };
    }),
    ...logged.filter(({ path }) => !refused.has(foldPath(path))),
  ];

  const owed = entries.flatMap(({ after }) => after.owes);
  if (owed.some(({ key }) => isStamp(key)))
    notice('Steps on other hosts may watch what is put back. They react in their next apply.');
  const watchers = new Map(owed.filter(({ key }) => !isStamp(key)).map(({ key, step }) => [key, step]));
  const plan = watchers.size > 0 ? await request.states() : [];
  for (const step of plan ?? []) watchers.delete(reactionKeyOf(step));
  const why = plan ? 'the states no longer have it' : 'the states do not compile';
  for (const step of watchers.values()) notice(`Cannot restart ${step}: ${why}.`);
  for (const step of new Set(entries.flatMap(({ after }) => after.watchedElsewhere ?? [])))
    notice(`Cannot restart ${step}: it watches a file of this host from another. Do that by hand.`);
  const hostPlan = rollbackPlan(restorations, plan ?? [], notice);
  const reactions = hostPlan.plan.filter(({ onlyIfPending }) => onlyIfPending);
  for (const step of steps.filter(({ began }) => began?.commands)) notice(commandNotice(step, reactions));
  return { hostPlan, error, isEmpty: restorations.length === 0 };
}

/** What a rollback says of a step that ran a command. `reactions` are the steps that it may run again. */
function commandNotice({ id, function: name, comment, began }: StepResult, reactions: Plan): string {
  const did = comment.split('\n', 1).join('');
  if (reactions.some((step) => step.id === id && step.function === name))
    return `${id} (${name}) reacts again if what it watches is put back. What it did before stays: ${did}`;
  return `Cannot undo ${id} (${name})${began?.files ? ', apart from its files' : ''}: ${did}`;
}

/** A log with a damaged line gives no entries, because that line may be about any path. */
async function readLog(
  session: Session,
  { job, steps }: RollbackRequest,
): Promise<{ readonly entries: readonly UndoEntry[]; readonly error?: Failure }> {
  let log: UndoLog | null;
  try {
    log = await session.stateFolder.undoLog(job);
  } catch (error) {
    if (!(error instanceof HostError)) throw error;
    return { entries: [], error: { code: 'host-unusable', message: error.message } };
  }
  const changed = steps.filter(surelyChangedFiles);
  if (!log) {
    const message = `The host keeps no copies from job ${job}. They have been pruned, the disk was full, or "state_dir" or the login has changed.`;
    const isMissed = changed.length > 0 || steps.some((step) => step.outcomeUnknown && step.began?.files);
    return { entries: [], error: isMissed ? { code: 'nothing-kept', message } : undefined };
  }
  // A record of tssh 0.1.0 lists no paths. Each of its steps that changed a file has at least one entry.
  const fewest = changed.filter(({ paths, ranOn }) => !paths && ranOn === undefined).length;
  if (!log.isCut && log.entries.length >= fewest) return log;
  const message = `The undo log of job ${job} is cut short, so not all that the job changed can be put back.`;
  return { ...log, error: { code: 'undo-log-cut', message } };
}

const surelyChangedFiles = ({ began, status, changes, paths }: StepResult): boolean =>
  paths !== undefined || (began?.files === true && (status === 'changed' || Object.keys(changes).length > 0));

/** The paths that the steps changed and the log does not have, each with the comment of its failed step. */
function unloggedPaths(
  steps: readonly StepResult[],
  entries: readonly UndoEntry[],
  foldPath: (path: string) => string,
): Map<string, string> {
  const logged = new Set(entries.map(({ after }) => foldPath(after.path)));
  function isLogged(path: string): boolean {
    if (!path.includes(MASK)) return logged.has(path);
    // The job's record hides a secret in this path, so only the parts around it can be compared.
    const parts = path.split(MASK);
    return [...logged].some((each) => parts.every((part) => each.includes(part)));
  }
  const refusals = new Map<string, string>();
  for (const path of steps.flatMap(({ paths = [] }) => paths))
    if (!isLogged(foldPath(path)))
      refusals.set(path, 'Its undo entry is gone or damaged, so it was left alone.');
  for (const { path, why } of steps.flatMap(({ missingBackups = [] }) => missingBackups))
    if (why === 'not-logged')
      refusals.set(path, `The host has no copy of what was there: ${WHY_NO_BACKUP[why]}.`);
  return refusals;
}

/** A log of tssh 0.1.0 has no sizes. The job's record has the old size of each file that one step replaced. */
function withRecordedSizes(
  entries: readonly UndoEntry[],
  steps: readonly StepResult[],
): readonly UndoEntry[] {
  const sizes = new Map<string, number>();
  for (const { name, changes } of steps) {
    const { old } = Object(changes['contents']) as { old?: unknown };
    if (typeof old === 'string' && /^\d+ bytes$/.test(old)) sizes.set(name, parseInt(old));
  }
  const seen = new Set<string>();
  for (const { after } of entries) if (seen.size === seen.add(after.path).size) sizes.delete(after.path);
  return entries.map((entry) => ({ size: sizes.get(entry.after.path), ...entry }));
}
