import type { InventoryHost } from '../../../inventory/index.js';
import type { Plan } from '../../../compile/model/plan.js';
import type { Session } from '../../../platform/session/session.js';
import { InputError } from '../../../input/problem.js';
import { keysFor } from '../../step/pending-reactions.js';
import type { StepResult } from '../../events/events.js';
import { runHost, sessionForRun, type HostRunOptions, type HostRunSetting } from '../../host/run-host.js';
import { runJob, type JobOptions } from '../../fleet/job.js';
import { compilerFor, type Project } from '../../../project/open.js';
import type { Report } from '../../events/report.js';
import { rollbackWork } from './plan.js';

export interface UndoOptions extends Omit<JobOptions, 'targets'>, HostRunOptions {
  /** Also put back the files that have changed since the job. */
  readonly force?: boolean;
}

export interface Undoing {
  readonly job: string;
  /** The job's `--state`. */
  readonly states: readonly string[] | undefined;
  /** What the job is known to have done on each host that it may have changed. */
  readonly hosts: ReadonlyMap<InventoryHost, readonly StepResult[]>;
}

/** The functions whose every change is to a file, those that also run commands, and those that change nothing. */
const UNDONE = /^(?:file|ini|archive|host|alias|timezone|ssh_auth|ssh_known_hosts)\./;
const PARTLY_UNDONE = /^(?:sysctl|mount|locale|pkgrepo)\./;
const HARMLESS = /^(?:test|http)\./;
const REACTIONS = new Set(['restarted', 'reloaded']);

/** Puts back the files that a job changed, and restarts what watches them. */
export function undo(
  project: Project,
  { job: undone, states, hosts }: Undoing,
  options: UndoOptions,
): Promise<Report> {
  /** The states may be the very thing that is broken, and that must not stand in the way. */
  async function planOf(host: InventoryHost, session: Session): Promise<Plan | undefined> {
    try {
      const compiled = await compilerFor(project, states).compile(host, session.facts);
      return compiled.ok ? compiled.plan : undefined;
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  return runJob(project, [...hosts.keys()], { ...options, targets: [] }, (job, emit) => {
    const mask = (text: string): string => project.secrets.mask(text);
    const setting: HostRunSetting = { ...options, job, emit, mask, despiteHold: true };
    return {
      sessionFor: (host) => sessionForRun(host, setting),
      async work(host, session) {
        const notice = (message: string): void => emit({ type: 'host-notice', host: host.name, message });
        const steps = (hosts.get(host) ?? []).filter(hasChanged);
        for (const { id, function: name, comment } of steps.filter(isBeyondUndoing)) {
          const part = PARTLY_UNDONE.test(name) ? ', apart from its files' : '';
          notice(`Cannot undo ${id} (${name})${part}: ${comment.split('\n', 1).join('')}`);
        }
        const kept = await session.stateFolder.undoLog(undone);
        if (!kept && steps.some(hasSurelyKept)) {
          const message = `The host keeps no copies from job ${undone}. They have been pruned, or "state_dir" or the login has changed.`;
          return { status: 'failed', error: { code: 'nothing-kept', message } };
        }
        const watchers = new Map(
          kept?.flatMap(({ after }) => after.owes).map(({ key, step }) => [key, step]),
        );
        const plan = watchers.size > 0 ? await planOf(host, session) : [];
        const keyOf = keysFor(plan ?? []);
        for (const step of plan ?? []) watchers.delete(keyOf(step));
        const why = plan ? 'the states no longer have it' : 'the states do not compile';
        for (const step of watchers.values()) notice(`Cannot restart ${step}: ${why}.`);
        return runHost(
          host,
          session,
          rollbackWork(kept ?? [], plan ?? [], options.force ?? false, keyOf),
          setting,
        );
      },
    };
  });
}

/** Whether the step has changed its host, or may have. */
export const hasChanged = ({ status, changes, comment }: StepResult): boolean =>
  status === 'changed' ||
  (status === 'failed' && (Object.keys(changes).length > 0 || comment.includes('outcome unknown')));

/** A file's times are not kept. */
const isUndone = ({ function: name, changes }: StepResult): boolean =>
  UNDONE.test(name) && !('touched' in changes);

const hasSurelyKept = (step: StepResult): boolean =>
  isUndone(step) && (step.status === 'changed' || Object.keys(step.changes).length > 0);

function isBeyondUndoing(step: StepResult): boolean {
  const { function: name, changes } = step;
  const onlyReacted = name.startsWith('service.') && Object.keys(changes).every((key) => REACTIONS.has(key));
  return !isUndone(step) && !HARMLESS.test(name) && !onlyReacted;
}
