import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { emptyReport, type HostReport, type Report } from '../engine/events/report.js';
import { InputError } from '../input/problem.js';
import { failureSchema, outcomeSchema, stepSchema } from './format.js';

export interface MergedReport extends Report {
  /** The ids of the merged jobs. `job` is the first of them. */
  readonly jobs: readonly string[];
}

const hostSchema = outcomeSchema.extend({
  steps: z.array(stepSchema),
  notices: z.array(z.string()).optional(),
});

/** Most fields are optional, because the report of a run that was refused before it started lacks them. */
const savedReportSchema = z.object({
  version: z.literal(1),
  job: z.string().optional(),
  jobs: z.array(z.string()).optional(),
  dryRun: z.boolean().optional(),
  error: failureSchema.optional(),
  ms: z.number().optional(),
  hosts: z.record(z.string(), hostSchema),
});

type SavedReport = z.output<typeof savedReportSchema>;

/**
 * Merges the `--json` reports of runs on different hosts, such as shards. Throws an InputError if a file is not a
 * report, if a host is in two files, or if dry runs are mixed with real ones.
 */
export function mergeReports(files: readonly string[]): MergedReport {
  const merged = emptyReport();
  const jobs: string[] = [];
  const fileOfHost = new Map<string, string>();
  const fileOfMode = new Map<boolean, string>();
  for (const file of files) {
    const report = readReport(file);
    if (report.dryRun !== undefined) {
      const other = fileOfMode.get(!report.dryRun);
      if (other !== undefined)
        throw usageError(`Of ${other} and ${file}, one is a dry run and the other is not.`);
      fileOfMode.set(report.dryRun, file);
      merged.dryRun = report.dryRun;
    }
    for (const [name, host] of Object.entries(report.hosts)) {
      const other = fileOfHost.get(name);
      if (other !== undefined)
        throw usageError(`${name} is in both ${other} and ${file}. Expected each host once.`);
      fileOfHost.set(name, file);
      merged.hosts[name] = { ...host, notices: host.notices ?? [] } as HostReport;
    }
    jobs.push(...(report.jobs ?? (report.job === undefined ? [] : [report.job])));
    merged.ms = Math.max(merged.ms, report.ms ?? 0);
    if (report.error) {
      const messages = [...(merged.error ? [merged.error.message] : []), `${file}: ${report.error.message}`];
      merged.error = { code: (merged.error ?? report.error).code, message: messages.join('\n') };
    }
  }
  return { ...merged, job: jobs[0] ?? '', jobs };
}

function readReport(file: string): SavedReport {
  const expected = 'Expected what apply, plan or run printed with --json.';
  let document: unknown;
  try {
    document = JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    const trouble =
      error instanceof SyntaxError ? 'is not whole JSON' : `cannot be read: ${(error as Error).message}`;
    throw usageError(`${file} ${trouble}. ${expected}`);
  }
  const [issue] = savedReportSchema.safeParse(document).error?.issues ?? [];
  // Return the document and not zod's copy, which would drop the fields that the schema does not name.
  if (!issue) return document as SavedReport;
  throw usageError(
    `${file} is not a report that this tssh reads (${issue.path.join('.')}: ${issue.message}). ${expected}`,
  );
}

const usageError = (message: string): InputError => new InputError('usage', { message });
