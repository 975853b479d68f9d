import { existsSync } from 'node:fs';
import { InputError } from '../input/problem.js';
import { jobIds, jobsFolder, recordPath } from './folder.js';
import { readJob, readSummary, type Job, type JobSummary } from './record.js';

const IDS_SHOWN = 5;

/** Stands in the history for a record that is damaged, or newer than this tssh. */
export interface UnreadableJob {
  readonly job: string;
  readonly state: 'unreadable';
  readonly error: { readonly code: string; readonly message: string };
}

export type HistoryEntry = JobSummary | UnreadableJob;

const secondOf = (job: string): string => job.slice(0, job.lastIndexOf('-'));

/** The jobs of the user's folder `root`, newest first. Each is read when it is asked for. */
export function* history(root: string): Generator<HistoryEntry> {
  const bySecond = new Map<string, string[]>();
  for (const job of jobIds(root)) bySecond.set(secondOf(job), [...(bySecond.get(secondOf(job)) ?? []), job]);
  const time = (entry: HistoryEntry): number =>
    entry.state === 'unreadable' ? Number.MAX_SAFE_INTEGER : Date.parse(entry.started);
  for (const jobs of bySecond.values()) {
    yield* jobs.flatMap((job) => entryFor(root, job)).sort((a, b) => time(b) - time(a));
  }
}

function entryFor(root: string, job: string): HistoryEntry[] {
  try {
    return [readSummary(root, job)];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // Another run may have pruned it since the folder was listed.
    if (!existsSync(recordPath(root, job))) return [];
    return [{ job, state: 'unreadable', error: { code: error.code, message: error.message } }];
  }
}

/** The history, newest first, for a decision: it throws at a record that can't be read, which might have mattered. */
export function* readableHistory(root: string): Generator<JobSummary> {
  for (const entry of history(root)) {
    if (entry.state === 'unreadable') throw new InputError('history', { message: entry.error.message });
    yield entry;
  }
}

export function latestJob(root: string, test: (job: JobSummary) => boolean = () => true): Job | undefined {
  for (const summary of readableHistory(root)) {
    if (test(summary)) return readJob(root, summary.job);
  }
  return undefined;
}

/** The job with this id, or the only one whose id starts or ends so. Throws an InputError if there is none. */
export function findJob(root: string, id: string): Job {
  const all = jobIds(root);
  const matches = all.filter((job) => id !== '' && (job.startsWith(id) || job.endsWith(`-${id}`)));
  const [only] = matches;
  if (only !== undefined && matches.length === 1) return readJob(root, only);
  const some = (jobs: readonly string[]): string =>
    jobs.slice(0, IDS_SHOWN).join(', ') + (jobs.length > IDS_SHOWN ? ', ...' : '');
  const known = all.length > 0 ? `Expected an id that "tssh jobs" lists: ${some(all)}` : 'It holds no jobs.';
  const message =
    only === undefined
      ? `There is no job "${id}" in ${jobsFolder(root)}. ${known}`
      : `"${id}" fits ${matches.length} jobs: ${some(matches)}. Give more of the id.`;
  throw new InputError('usage', { message });
}
