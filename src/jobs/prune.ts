import { rmSync, statSync } from 'node:fs';
import { InputError } from '../input/problem.js';
import { jobIds, recordPath } from './folder.js';
import { readJob, readSummary, type JobSummary } from './record.js';

const ALWAYS_KEPT = 10;
const USUALLY_KEPT = 100;
const MOST_KEPT = 1000;
const MOST_BYTES = 2 ** 30;

/** Each job is judged as it leaves the newest, so a run need only look this far past them. */
const CHECKED_PER_RUN = 20;

/** A dry run, or an apply that found every host right. */
function wasUneventful({ state, kind, dryRun, error, hosts }: JobSummary): boolean {
  if (state !== 'finished') return false;
  return dryRun || (kind === 'apply' && !error && Object.keys(hosts).every((status) => status === 'ok'));
}

const hasEnded = ({ state }: JobSummary): boolean => state !== 'running';

/** Keeps the newest 100 jobs, and behind them those in which something happened, up to 1,000 in all or 1 GiB. */
export function prune(root: string, mostBytes = MOST_BYTES): void {
  const kept = jobIds(root)
    .filter((job, index) => {
      const isChecked = index >= USUALLY_KEPT && index < USUALLY_KEPT + CHECKED_PER_RUN;
      return !(isChecked && removeIf(root, job, wasUneventful));
    })
    .filter((job, index) => !(index >= MOST_KEPT && removeIf(root, job, hasEnded)));

  const bytesOf = (job: string): number =>
    statSync(recordPath(root, job), { throwIfNoEntry: false })?.size ?? 0;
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
  try {
    // Damage may lie anywhere in a record, so one that is about to go is read in full.
    if (!test(readSummary(root, job)) || !test(readJob(root, job).header)) return false;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
  rmSync(recordPath(root, job), { force: true });
  return true;
}
