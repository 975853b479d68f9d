import { existsSync } from 'node:fs';
import { InputError } from '../input/problem.js';
import { jobIds, jobsFolder, recordPath } from './folder.js';
import { readJob, readSummary, type Job, type JobSummary } from './record.js';

const IDS_SHOWN = 5;

/** The history's entry for a record that is damaged, or was written in a newer format. */
interface UnreadableJob {
  readonly job: string;
  readonly state: 'unreadable';
  readonly error: { readonly code: string; readonly message: string };
}

export type HistoryEntry = JobSummary | UnreadableJob;

const secondOf = (job: string): string => job.slice(0, job.lastIndexOf('-'));

/** Yields the jobs of the project in `root`, newest first. Records are read lazily, as the caller iterates. */
export function* history(root: string): Generator<HistoryEntry> {
  // An id gives the start time only to the second, so jobs of one second are sorted by their records.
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

/**
 * Like `history`, but throws at an unreadable record. Retry and rollback use this, because skipping a record could
 * make them act on an older job than the user meant.
 */
export function* readableHistory(root: string): Generator<JobSummary> {
  for (const entry of history(root)) {
    if (entry.state === 'unreadable') throw new InputError('history', { message: entry.error.message });
    yield entry;
  }
}

/** Reads the newest job that passes `test`. */
export function latestJob(root: string, test: (job: JobSummary) => boolean = () => true): Job | undefined {
  for (const summary of readableHistory(root)) {
    if (test(summary)) return readJob(root, summary.job);
  }
  return undefined;
}

/**
 * Reads the job whose id equals `id`, starts with it, or has it as its random suffix. Throws an InputError unless
 * exactly one job matches.
 */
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
