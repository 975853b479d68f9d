import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Report } from '../engine/events/report.js';
import { findRoot } from '../project/open.js';
import { parsePattern } from '../inventory/pattern.js';
import { jobsFolder } from '../jobs/folder.js';
import { findJob, history, latestJob, type HistoryEntry } from '../jobs/history.js';
import { mergeReports } from '../jobs/merge.js';
import type { JobSummary } from '../jobs/record.js';
import { InputError } from '../input/problem.js';
import { jobLines, jobListLines, planLines } from '../views/commands/jobs.js';
import { markdownLines } from '../views/markdown.js';
import { summaryLines } from '../views/run/summary.js';
import type { Context } from './command.js';
import type { Flags } from './flags.js';
import { EXIT, fleetResult, type Document, type CommandResult } from './result.js';

const JOBS_LISTED = 20;

/** Implements `tssh jobs`. It does not read the inventory, so it works even if the inventory is broken. */
export function runJobsCommand(context: Context): CommandResult | Promise<CommandResult> {
  const [action, ...operands] = context.targets;
  if (action === undefined) return list(context);
  const [first] = operands;
  if (action === 'show' && operands.length <= 1)
    return first !== undefined && isFileName(first) ? showPlanFile(context, first) : show(context, first);
  if (action === 'merge' && operands.length > 0) return merge(context, operands);
  throw usageError('Expected "tssh jobs", "tssh jobs show [ID|FILE]" or "tssh jobs merge FILE...".');
}

function list({ flags, show: print }: Context): CommandResult {
  refuseFlags('jobs', {
    '--diff': flags.diff,
    '--markdown': flags.markdown,
    '--detailed-exit-code': flags.detailedExitCode,
  });
  const { limit = flags.json ? Infinity : JOBS_LISTED } = flags;
  const isWanted = hostFilter(flags);
  const found: HistoryEntry[] = [];
  for (const entry of history(rootOf(flags))) {
    if (entry.state === 'unreadable' || !isWanted) found.push(entry);
    else if (hasHost(entry, isWanted)) found.push(withHosts(entry, isWanted));
    if (found.length > limit) break;
  }
  const jobs = found.slice(0, limit);
  print(jobListLines(jobs, found.length > limit));
  const document: Document & { jobs: HistoryEntry[] } = { version: 1, error: null, jobs };
  return { document, exitCode: EXIT.ok };
}

function show({ flags, show: print }: Context, id: string | undefined): CommandResult {
  refuseFlags('jobs show', { '--limit': flags.limit, '--detailed-exit-code': flags.detailedExitCode });
  const root = rootOf(flags);
  const isWanted = hostFilter(flags);
  const fits = (job: JobSummary): boolean => !isWanted || hasHost(job, isWanted);
  const job = id === undefined ? latestJob(root, fits) : findJob(root, id);
  if (!job || !fits(job.header)) {
    const which = isWanted ? ` with a host that fits --host ${flags.host?.join(',') ?? ''}` : '';
    throw usageError(`There is no job${id === undefined ? '' : ` "${id}"`}${which} in ${jobsFolder(root)}.`);
  }
  const report = reportOn(job.report, isWanted);
  print(jobLines({ ...job, report }, flags));
  return { document: report, exitCode: EXIT.ok };
}

/** A job's id has only digits, hex letters and hyphens. */
const isFileName = (word: string): boolean =>
  /[./]/.test(word) || (/[^\da-f-]/.test(word) && existsSync(word));

async function showPlanFile({ flags, show: print }: Context, file: string): Promise<CommandResult> {
  refuseFlags('jobs show', { '--limit': flags.limit, '--detailed-exit-code': flags.detailedExitCode });
  const plan = (await import('../jobs/plans/file.js')).readPlan(file);
  const report = reportOn(plan.report, hostFilter(flags));
  if (flags.host && Object.keys(report.hosts).length === 0)
    throw usageError(`${file} has no host that fits --host ${flags.host.join(',')}.`);
  print(planLines({ ...plan, report }, flags.markdown));
  return { document: report, exitCode: EXIT.ok };
}

function reportOn(report: Report, isWanted: HostFilter | undefined): Report {
  const hosts = Object.entries(report.hosts).filter(([name]) => isWanted?.(name) ?? true);
  return { ...report, hosts: Object.fromEntries(hosts) };
}

function merge({ flags, show: print }: Context, files: readonly string[]): CommandResult {
  refuseFlags('jobs merge', { '--limit': flags.limit, '--host': flags.host });
  const report = mergeReports(files);
  print(
    (flags.markdown ? markdownLines : summaryLines)(report, { diff: flags.diff, operations: flags.diff }),
  );
  return fleetResult(report, flags.detailedExitCode);
}

type HostFilter = (name: string) => boolean;

function hostFilter({ host }: Flags): HostFilter | undefined {
  const patterns = host
    ?.flatMap((list) => list.split(','))
    .map((text) => {
      const pattern = parsePattern(text);
      if (typeof pattern !== 'string') return pattern;
      throw usageError(
        `--host ${JSON.stringify(text)} ${pattern}. Expected names or globs, as in 'web*,db1'.`,
      );
    });
  return patterns && ((name) => patterns.some(({ matches }) => matches(name)));
}

const hasHost = ({ hosts }: JobSummary, isWanted: HostFilter): boolean =>
  Object.values(hosts).flat().some(isWanted);

/** Returns the job with only the wanted hosts in its lists by status. */
function withHosts(job: JobSummary, isWanted: HostFilter): JobSummary {
  const kept = Object.entries(job.hosts).map(([status, names]) => [status, names.filter(isWanted)] as const);
  return { ...job, hosts: Object.fromEntries(kept.filter(([, names]) => names.length > 0)) };
}

function rootOf({ C: dir }: Flags): string {
  if (dir === undefined) return findRoot(process.cwd()) ?? process.cwd();
  if (existsSync(dir)) return resolve(dir);
  throw new InputError('project', { message: `${resolve(dir)} is not a folder. Check -C.` });
}

function refuseFlags(command: string, flags: Readonly<Record<string, unknown>>): void {
  const given = Object.keys(flags).find((flag) => flags[flag] !== undefined);
  if (given !== undefined) throw usageError(`"tssh ${command}" takes no ${given}.`);
}

const usageError = (message: string): InputError => new InputError('usage', { message });
