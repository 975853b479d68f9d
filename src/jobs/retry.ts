import { InputError } from '../input/problem.js';
import { jobsFolder } from './folder.js';
import { readableHistory } from './history.js';
import { readJob, type JobSummary } from './record.js';

/** Returns those of `names` whose latest apply did not bring them to their state. Dry runs are ignored. */
export function hostsToRetry(root: string, names: readonly string[]): Set<string> {
  const undecided = new Set(names);
  const retry = new Set<string>();
  for (const job of readableHistory(root)) {
    if (job.kind !== 'apply' || job.dryRun) continue;
    const done = hostsDone(root, job);
    for (const name of Object.values(job.hosts).flat()) {
      if (undecided.delete(name) && !done.has(name)) retry.add(name);
    }
    if (undecided.size === 0) break;
  }
  if (names.length > 0 && undecided.size === names.length) {
    const message = `--retry-failed needs an earlier apply to these hosts, and ${jobsFolder(root)} holds none.`;
    throw new InputError('usage', { message });
  }
  return retry;
}

function hostsDone(root: string, { job, state, hosts }: JobSummary): Set<string> {
  const done = [...(hosts.ok ?? []), ...(hosts.changed ?? [])];
  if (state === 'finished') return new Set(done);
  // The job was killed or is still running. A host that it has not finished can have the status `changed`, and
  // only the error in its report shows that.
  const { report } = readJob(root, job);
  return new Set(done.filter((name) => report.hosts[name]?.error === null));
}
