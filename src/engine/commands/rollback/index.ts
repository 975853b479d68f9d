import type { InventoryHost } from '../../../inventory/index.js';
import type { Plan } from '../../../compile/model/plan.js';
import type { Session } from '../../../platform/session/session.js';
import { InputError } from '../../../input/problem.js';
import type { StepResult } from '../../events/events.js';
import { runHost, sessionForRun, type HostRunOptions, type HostRunContext } from '../../host/run-host.js';
import { FactsUnavailable } from '../../../inventory/fleet-facts.js';
import { otherHostsOf } from '../../fleet/other-hosts.js';
import { runJob, type JobOptions } from '../../fleet/job.js';
import { compilerFor, type Project } from '../../../project/open.js';
import type { Report } from '../../events/report.js';
import { rememberPruned } from '../../prune/record.js';
import { prepareRollback } from './host-rollback.js';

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
  /** The names of those that the job was working on when its record stopped. */
  readonly cutOff: ReadonlySet<string>;
}

/** Puts back the files that a job changed, and restarts what watches them. */
export function undo(
  project: Project,
  { job: undone, states, hosts, cutOff }: JobToUndo,
  options: UndoOptions,
): Promise<Report> {
  const otherHosts = otherHostsOf(project, options);
  /** Returns undefined if the states do not compile. They may be what is broken, and the rollback must still run. */
  async function planOf(host: InventoryHost, session: Session): Promise<Plan | undefined> {
    try {
      const compiled = await compilerFor(project, states, otherHosts).compile(host, session.facts);
      return compiled.ok ? compiled.plan : undefined;
    } catch (error) {
      if (error instanceof InputError || error instanceof FactsUnavailable) return undefined;
      throw error;
    }
  }

  return runJob(project, [...hosts.keys()], { ...options, targets: [] }, (job, emit) => {
    const context: HostRunContext = { ...options, job, emit, secrets: project.secrets, despiteHold: true };
    let hostsWithoutFiles = 0;
    return {
      otherHosts,
      sessionFor: (host) => sessionForRun(host, context),
      async work(host, session) {
        const notice = (message: string): void => emit({ type: 'host-notice', host: host.name, message });
        if (cutOff.has(host.name))
          notice(
            `Job ${undone} was cut off here, so it may have run more commands than its record lists. They cannot be undone.`,
          );
        const { hostPlan, error, isEmpty } = await prepareRollback(session, {
          job: undone,
          steps: hosts.get(host) ?? [],
          force: options.force ?? false,
          states: () => planOf(host, session),
          notice,
        });
        if (isEmpty && !error) hostsWithoutFiles++;
        const verdict = await runHost(host, session, hostPlan, context);
        if (!options.dryRun && !verdict.error) await rememberPruned(host, session, undone);
        return error && !verdict.error ? { status: 'failed', error } : verdict;
      },
      failure() {
        if (hosts.size === 0 || hostsWithoutFiles < hosts.size) return null;
        const message = `Nothing was undone: job ${undone} left no record of a changed file. To undo an earlier job, name it: "tssh jobs" lists them.`;
        return { code: 'nothing-to-undo', message };
      },
    };
  });
}
