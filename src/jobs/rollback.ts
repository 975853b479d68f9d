import type { StepResult } from '../engine/events/events.js';
import { candidatesOf, hostsOf } from '../engine/fleet/targets.js';
import type { Project } from '../project/open.js';
import type { Report } from '../engine/events/report.js';
import { undo, type UndoOptions } from '../engine/commands/rollback/index.js';
import { needsUndoing } from '../engine/commands/rollback/host-rollback.js';
import type { InventoryHost } from '../inventory/index.js';
import { InputError } from '../input/problem.js';
import { findJob, readableHistory } from './history.js';
import { withOperations } from './older-steps.js';
import { recordProjectJob } from './project-job.js';
import { readJob, type Job } from './record.js';
import type { RecordOptions } from './recorder.js';

export interface RollbackOptions extends UndoOptions, RecordOptions {
  /** A job's id, or a part of it. By default, the latest apply that changed something. */
  readonly job?: string;
  /** Of the job's hosts, only these. */
  readonly targets?: readonly string[];
}

type Selection = Pick<RollbackOptions, 'job' | 'targets'>;

export function jobToRollBack(project: Project, selection: Selection): Job {
  const found =
    selection.job === undefined
      ? latestChange(project.root, (job) => selectedHosts(project, job, selection).length > 0)
      : findJob(project.root, selection.job);
  const { job, dryRun, kind } = found.header;
  if (dryRun || kind === 'run')
    throw refusal(
      `Job ${job} was ${dryRun ? 'a dry run' : 'a "tssh run"'}, so there is nothing to put back.`,
    );
  const [touched] = touchedHosts(project, found).keys();
  if (touched !== undefined && selectedHosts(project, found, selection).length === 0)
    throw refusal(`Job ${job} changed none of the chosen hosts. It changed others, such as ${touched}.`);
  return found;
}

function selectedHosts(project: Project, job: Job, { targets = [] }: Selection): [string, StepResult[]][] {
  const chosen =
    targets.length > 0 ? new Set(candidatesOf(project, { targets }).map(({ name }) => name)) : undefined;
  return [...touchedHosts(project, job)].filter(([name]) => chosen?.has(name) ?? true);
}

/** Puts back the files that a job changed, restarts what watches them, and records that as a job of its own. */
export async function rollback(project: Project, options: RollbackOptions = {}): Promise<Report> {
  const { targets = [] } = options;
  const found = jobToRollBack(project, options);
  const { job, choice } = found.header;
  const hosts = new Map<InventoryHost, StepResult[]>();
  const { parallel, stop, abandon } = options;
  const matching =
    targets.length > 0 ? await hostsOf(project, { targets, parallel, stop, abandon }) : undefined;
  const known = matching ? new Map(matching.map((host) => [host.name, host])) : project.inventory.hosts;
  for (const [name, steps] of selectedHosts(project, found, options)) {
    const host = known.get(name);
    if (!host && matching) continue;
    if (!host)
      throw refusal(
        `Job ${job} changed ${name}, which is not in the inventory. Add it, or choose hosts with --host.`,
      );
    hosts.set(host, steps);
  }
  const states = choice.state;
  return recordProjectJob(project, 'rollback', { ...options, targets, states }, (onEvent) =>
    undo(project, { job, states, hosts, cutOff: cutOffHosts(found) }, { ...options, onEvent }),
  );
}

function cutOffHosts({ report, openDelegates }: Job): Set<string> {
  const open = Object.entries(report.hosts).filter(
    ([, { error }]) => error?.code === 'unfinished' || error?.code === 'running',
  );
  return new Set([...openDelegates, ...open.map(([name]) => name)]);
}

/** The hosts that a job changed, or was working on when it was cut off, each with its steps. */
function touchedHosts({ registry }: Project, job: Job): Map<string, StepResult[]> {
  const { header, report } = job;
  const touched = new Map<string, StepResult[]>([...cutOffHosts(job)].map((name) => [name, []]));
  for (const [name, { steps, error }] of Object.entries(report.hosts)) {
    if (error && steps.some(({ status }) => status === 'failed')) touched.set(name, touched.get(name) ?? []);
    for (const step of steps.map((each) => withOperations(each, registry)).filter(needsUndoing)) {
      const known = touched.get(step.ranOn ?? name) ?? [];
      touched.set(step.ranOn ?? name, known);
      known.push(step);
    }
  }
  if (touched.size > 0 || header.state === 'finished') return touched;
  // A record may stop before it names the hosts that had started. Then any that has not finished may have changed.
  const open = Object.entries(report.hosts).filter(([, { status, error }]) => status === 'skipped' && !error);
  return new Map(open.map(([name]) => [name, []]));
}

function latestChange(root: string, hasTouched: (job: Job) => boolean): Job {
  for (const { job, kind, dryRun, hosts, state } of readableHistory(root)) {
    const allWasRight = state === 'finished' && Object.keys(hosts).every((status) => status === 'ok');
    const found = kind === 'apply' && !dryRun && !allWasRight ? readJob(root, job) : undefined;
    if (found && hasTouched(found)) return found;
  }
  throw refusal('No apply in the history has changed anything. "tssh jobs" lists the jobs.');
}

const refusal = (message: string): InputError => new InputError('usage', { message });
