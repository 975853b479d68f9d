import { hostname, uptime } from 'node:os';
import type { Failure, HostStatus, RunEvent } from '../engine/events/events.js';
import { emptyReport, foldReport, type Report } from '../engine/events/report.js';
import { InputError } from '../input/problem.js';
import { recordPath } from './folder.js';
import { endSchema, EVENT_SCHEMAS, FORMAT, gitSchema, headerSchema } from './format.js';
import type { GitState, JobEnd, JobHeader } from './format.js';
import { outerLines, wholeLines } from './record-lines.js';

/** What a listing says of a job. */
export interface JobSummary extends JobHeader, Omit<JobEnd, 'type'> {
  /** `unfinished`: its process died, or could not go on writing. */
  readonly state: 'finished' | 'running' | 'unfinished';
}

export interface Job {
  readonly header: JobSummary;
  /** For a finished job, the document that it printed with `--json`. */
  readonly report: Report;
  /** The delegates of the hosts that were under way when the record stopped. A step may have been running there. */
  readonly openDelegates: readonly string[];
}

/** Reads only the ends of a finished job's record. Throws an InputError for one that is damaged or newer. */
export function readSummary(root: string, job: string): JobSummary {
  const path = recordPath(root, job);
  const { first, last } = reading(path, () => outerLines(path));
  const header = headerOf(first, path);
  const end = endSchema.safeParse(parseLine(last));
  if (!end.success) return readJob(root, job).header;
  const { type, ...ending } = end.data;
  return { ...header, state: 'finished', ...ending };
}

/** Throws an InputError for a record that is damaged or newer. */
export function readJob(root: string, job: string): Job {
  const path = recordPath(root, job);
  const [first = '', ...lines] = reading(path, () => [...wholeLines(path)]);
  const header = headerOf(first, path);
  const report = { ...emptyReport(), job: header.job, dryRun: header.dryRun };
  const inFlight = new Set<string>();
  const delegations: { readonly host: string; readonly to: string }[] = [];
  let git: GitState | null = null;
  let state: JobSummary['state'] | undefined;

  for (const [index, text] of lines.entries()) {
    const line = parseLine(text);
    const type = line?.['type'];
    if (typeof type !== 'string' || EVENT_SCHEMAS.get(type)?.safeParse(line).success === false) {
      throw damaged(path, index + 2);
    }
    if (type === 'git') git = gitSchema.safeParse(line).data ?? null;
    if (!EVENT_SCHEMAS.has(type)) continue;
    const event = line as RunEvent;
    foldReport(report, event);
    if (event.type === 'host-started') inFlight.add(event.host);
    if (event.type === 'host-delegated') delegations.push(event);
    if (event.type === 'host-finished') inFlight.delete(event.host);
    if (event.type === 'run-finished') state = 'finished';
  }
  state ??= isRunning(header) ? 'running' : 'unfinished';
  if (state !== 'finished') markUnfinished(report, inFlight, OPEN_ENDS[state]);

  const hosts: Partial<Record<HostStatus, string[]>> = {};
  for (const [name, { status }] of Object.entries(report.hosts)) (hosts[status] ??= []).push(name);
  const openDelegates = [
    ...new Set(delegations.filter(({ host }) => inFlight.has(host)).map(({ to }) => to)),
  ];
  return {
    header: { ...header, state, ms: report.ms, error: report.error, git, hosts },
    report,
    openDelegates,
  };
}

const OPEN_ENDS = {
  running: { code: 'running', message: 'The job is still running.' },
  unfinished: {
    code: 'unfinished',
    message: 'The record stops before the end of the job. Hosts may have changed more than it shows.',
  },
} as const;

function markUnfinished(report: Report, inFlight: ReadonlySet<string>, error: Failure): void {
  report.error = error;
  for (const name of inFlight) {
    const host = report.hosts[name];
    if (!host) continue;
    const any = (status: HostStatus): boolean => host.steps.some((step) => step.status === status);
    report.hosts[name] = { ...host, error, status: (['failed', 'changed'] as const).find(any) ?? 'skipped' };
  }
}

function isRunning({ controller, pid, started }: JobHeader): boolean {
  if (controller !== hostname() || Date.parse(started) < Date.now() - uptime() * 1000) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function headerOf(text: string, path: string): JobHeader {
  const line = parseLine(text);
  const format = line?.['format'];
  if (typeof format === 'number' && format > FORMAT) {
    throw refusal(
      `${path} has format ${format}, and this tssh reads up to ${FORMAT}. Upgrade tssh to read it.`,
    );
  }
  const header = headerSchema.safeParse(line);
  if (!header.success) throw damaged(path, 1);
  return header.data;
}

function parseLine(text: string): Record<string, unknown> | undefined {
  try {
    return Object(JSON.parse(text)) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}

function reading<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw refusal(`${path} cannot be read: ${(error as Error).message}`);
  }
}

const refusal = (message: string): InputError => new InputError('history', { message });

const damaged = (path: string, line: number): InputError =>
  refusal(`${path} is damaged at line ${line}. tssh leaves it as it is: mend it, or move it away.`);
