import { rmSync } from 'node:fs';
import { InputError } from '../source/problem.js';
import { jobIds, recordPath } from './folder.js';
import { readJob, readSummary, type JobSummary } from './record.js';

const ALWAYS_KEPT = 100;
const MOST_KEPT = 1000;

/** Each job is judged as it leaves the newest, so a run need only look this far past them. */
const JUDGED_AT_ONCE = 20;

/** A dry run, or an apply that found every host right. */
function wasUneventful({ state, kind, dryRun, error, hosts }: JobSummary): boolean {
  if (state !== 'finished') return false;
  return dryRun || (kind === 'apply' && !error && Object.keys(hosts).every((status) => status === 'ok'));
}

/** Keeps the newest 100 jobs, and behind them those in which something happened, up to 1,000 in all. */
export function prune(root: string): void {
  const jobs = jobIds(root);
  const removeIf = (job: string, test: (summary: JobSummary) => boolean): boolean => {
    try {
      // Damage may lie anywhere in a record, so one that is about to go is read in full.
      if (!test(readSummary(root, job)) || !test(readJob(root, job).header)) return false;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
    rmSync(recordPath(root, job), { force: true });
    return true;
  };
  const kept = jobs.filter((job, index) => {
    const isJudged = index >= ALWAYS_KEPT && index < ALWAYS_KEPT + JUDGED_AT_ONCE;
    return !(isJudged && removeIf(job, wasUneventful));
  });
  for (const job of kept.slice(MOST_KEPT)) removeIf(job, ({ state }) => state !== 'running');
}
