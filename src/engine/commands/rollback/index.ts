import type { InventoryHost } from '../../../inventory/index.js';
import type { Plan } from '../../../compile/model/plan.js';
import type { Session } from '../../../platform/session/session.js';
import { InputError } from '../../../input/problem.js';
import { reactionKeyOf } from '../../step/pending-reactions.js';
import type { StepResult } from '../../events/events.js';
import { runHost, sessionForRun, type HostRunOptions, type HostRunContext } from '../../host/run-host.js';
import { runJob, type JobOptions } from '../../fleet/job.js';
import { compilerFor, type Project } from '../../../project/open.js';
import type { Report } from '../../events/report.js';
import { rollbackPlan } from './plan.js';

export interface UndoOptions extends Omit<JobOptions, 'targets'>, HostRunOptions {
  /** Also put back the files that have changed since the job. */
  readonly force?: boolean;
}

export interface JobToUndo {
  readonly job: string;
  /** The job's `--state`. */
  readonly states: readonly string[] | undefined;
  /** For each host that the job may have changed: the steps that may have changed it. */
  readonly hosts: ReadonlyMap<InventoryHost, readonly StepResult[]>;
}

/** Puts back the files that a job changed, and restarts what watches them. */
export function undo(
  project: Project,
  { job: undone, states, hosts }: JobToUndo,
  options: UndoOptions,
): Promise<Report> {
  /** Returns undefined if the states do not compile. They may be what is broken, and the rollback must still run. */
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
    const context: HostRunContext = { ...options, job, emit, secrets: project.secrets, despiteHold: true };
    return {
      sessionFor: (host) => sessionForRun(host, context),
      async work(host, session) {
        const notice = (message: string): void => emit({ type: 'host-notice', host: host.name, message });
        const steps = hosts.get(host) ?? [];
        for (const { id, function: name, comment, began } of steps.filter((step) => step.began?.commands)) {
          const part = began?.files ? ', apart from its files' : '';
          notice(`Cannot undo ${id} (${name})${part}: ${comment.split('\n', 1).join('')}`);
        }
        const log = await session.stateFolder.undoLog(undone);
        if (!log && steps.some(surelyChangedFiles)) {
          const message = `The host keeps no copies from job ${undone}. They have been pruned, or "state_dir" or the login has changed.`;
          return { status: 'failed', error: { code: 'nothing-kept', message } };
        }
        const watchers = new Map(log?.flatMap(({ after }) => after.owes).map(({ key, step }) => [key, step]));
        const plan = watchers.size > 0 ? await planOf(host, session) : [];
        for (const step of plan ?? []) watchers.delete(reactionKeyOf(step));
        const why = plan ? 'the states no longer have it' : 'the states do not compile';
        for (const step of watchers.values()) notice(`Cannot restart ${step}: ${why}.`);
        return runHost(host, session, rollbackPlan(log ?? [], plan ?? [], options.force ?? false), context);
      },
    };
  });
}

/** Whether the step has changed its host, or may have. */
export const mayHaveChanged = ({ status, changes, outcomeUnknown }: StepResult): boolean =>
  status === 'changed' ||
  (status === 'failed' && (Object.keys(changes).length > 0 || outcomeUnknown === true));

const surelyChangedFiles = ({ began, status, changes }: StepResult): boolean =>
  began?.files === true && (status === 'changed' || Object.keys(changes).length > 0);
