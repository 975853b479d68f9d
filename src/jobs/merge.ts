import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { emptyReport, type HostReport, type Report } from '../engine/events/report.js';
import { InputError } from '../input/problem.js';
import { failureSchema, outcomeSchema, stepSchema } from './format.js';

export interface MergedReport extends Report {
  /** The ids of the jobs that were joined. `job` is the first. */
  readonly jobs: readonly string[];
}

const hostSchema = outcomeSchema.extend({
  steps: z.array(stepSchema),
  notices: z.array(z.string()).optional(),
});

/** A run that was refused before it started has only an error. */
const partSchema = z.object({
  version: z.literal(1),
  job: z.string().optional(),
  jobs: z.array(z.string()).optional(),
  dryRun: z.boolean().optional(),
  error: failureSchema.optional(),
  ms: z.number().optional(),
  hosts: z.record(z.string(), hostSchema),
});

type Part = z.output<typeof partSchema>;

/** Joins the `--json` documents of runs on different hosts, such as shards. Throws an InputError if they don't fit. */
export function mergeReports(files: readonly string[]): MergedReport {
  const merged = emptyReport();
  const jobs: string[] = [];
  const fileOfHost = new Map<string, string>();
  const fileOfMode = new Map<boolean, string>();
  for (const file of files) {
    const part = readPart(file);
    if (part.dryRun !== undefined) {
      const other = fileOfMode.get(!part.dryRun);
      if (other !== undefined)
        throw refusal(`Of ${other} and ${file}, one is a dry run and the other is not.`);
      fileOfMode.set(part.dryRun, file);
      merged.dryRun = part.dryRun;
    }
    for (const [name, host] of Object.entries(part.hosts)) {
      const other = fileOfHost.get(name);
      if (other !== undefined)
        throw refusal(`${name} is in both ${other} and ${file}. Expected each host once.`);
      fileOfHost.set(name, file);
      merged.hosts[name] = { ...host, notices: host.notices ?? [] } as HostReport;
    }
    jobs.push(...(part.jobs ?? (part.job === undefined ? [] : [part.job])));
    merged.ms = Math.max(merged.ms, part.ms ?? 0);
    if (part.error) {
      const messages = [...(merged.error ? [merged.error.message] : []), `${file}: ${part.error.message}`];
      merged.error = { code: (merged.error ?? part.error).code, message: messages.join('\n') };
    }
  }
  return { ...merged, job: jobs[0] ?? '', jobs };
}

function readPart(file: string): Part {
  const expected = 'Expected what apply, plan or run printed with --json.';
  let document: unknown;
  try {
    document = JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    const trouble =
      error instanceof SyntaxError ? 'is not whole JSON' : `cannot be read: ${(error as Error).message}`;
    throw refusal(`${file} ${trouble}. ${expected}`);
  }
  const [issue] = partSchema.safeParse(document).error?.issues ?? [];
  // The document itself is kept, with the fields that the schema does not name.
  if (!issue) return document as Part;
  throw refusal(
    `${file} is not a report that this tssh reads (${issue.path.join('.')}: ${issue.message}). ${expected}`,
  );
}

const refusal = (message: string): InputError => new InputError('usage', { message });
