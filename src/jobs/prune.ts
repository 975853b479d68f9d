import { rmSync, statSync } from 'node:fs';
import { InputError } from '../input/problem.js';
import { jobIds, recordPath } from './folder.js';
import { readJob, readSummary, type JobSummary } from './record.js';

const ALWAYS_KEPT = 10;
const USUALLY_KEPT = 100;
const MOST_KEPT = 1000;
const MOST_BYTES = 2 ** 30;

/** The history may exceed its counts by this many jobs, so that most runs have nothing to prune. */
const SLACK = 10;
/** Only a record this large can bring the history much closer to `MOST_BYTES`. */
const LARGE_RECORD_BYTES = 2 ** 16;

/**
 * How many jobs past the newest `USUALLY_KEPT` one pruning checks for being uneventful. Older jobs have been checked
 * before, and their records need not be read again.
 */
const CHECKED_AT_ONCE = 3 * SLACK;

/** True for a finished dry run, and for an apply that found nothing to change on any host. */
function wasUneventful({ state, kind, dryRun, error, hosts }: JobSummary): boolean {
  if (state !== 'finished') return false;
  return dryRun || (kind === 'apply' && !error && Object.keys(hosts).every((status) => status === 'ok'));
}

const hasEnded = ({ state }: JobSummary): boolean => state !== 'running';

/** Whether to prune after a job whose record is at `newPath`. It reads the ends of one record at most. */
export function isPruningDue(root: string, newPath: string): boolean {
  const jobs = jobIds(root);
  if (jobs.length > MOST_KEPT + SLACK || sizeOf(newPath) > LARGE_RECORD_BYTES) return true;
  const pastSlack = jobs[USUALLY_KEPT + SLACK];
  return pastSlack !== undefined && ifReadable(() => wasUneventful(readSummary(root, pastSlack)));
}

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/**
 * Removes old job records. It keeps the newest 100, and older ones that were not uneventful, up to 1,000 records
 * and `mostBytes` in all. The newest 10, and running or unreadable jobs, always stay.
 */
export function prune(root: string, mostBytes = MOST_BYTES): void {
  const kept = jobIds(root)
    .filter((job, index) => {
      const isChecked = index >= USUALLY_KEPT && index < USUALLY_KEPT + CHECKED_AT_ONCE;
      return !(isChecked && removeIf(root, job, wasUneventful));
    })
    .filter((job, index) => !(index >= MOST_KEPT && removeIf(root, job, hasEnded)));

  const bytesOf = (job: string): number => sizeOf(recordPath(root, job));
  let excess = kept.reduce((sum, job) => sum + bytesOf(job), -mostBytes);
  for (const test of [wasUneventful, hasEnded]) {
    for (const job of kept.slice(ALWAYS_KEPT).reverse()) {
      if (excess <= 0) return;
      const bytes = bytesOf(job);
      if (removeIf(root, job, test)) excess -= bytes;
    }
  }
}

function removeIf(root: string, job: string, test: (summary: JobSummary) => boolean): boolean {
  // Read the whole record before removing it: a damaged one must stay, and the summary comes only from its first
  // and last line.
  if (!ifReadable(() => test(readSummary(root, job)) && test(readJob(root, job).header))) return false;
  rmSync(recordPath(root, job), { force: true });
  return true;
}

/** Gives false if the test meets a record that is damaged or newer. */
function ifReadable(test: () => boolean): boolean {
  try {
    return test();
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
