// A reaction to another host's change can't be recorded before that change, because the reacting host may not even be
// in the run. So the host that changes records a stamp, `changed.STEP.JOB`, before it acts. A host that watches the step
// reacts to each job that it has not seen, and records `seen.STEP.JOB` in the same request as its pending reaction.
import { createHash } from 'node:crypto';
import type { Step } from '../../compile/model/plan.js';
import type { PendingReaction } from '../../platform/session/state-folder.js';
import type { OwnHost } from '../host/cross-host.js';
import { reactionKeyOf } from '../step/pending-reactions.js';

type Keyed = Pick<Step, 'key'>;

/** A host that is missing from one run has stamps that come back in the next, so some older `seen` records are kept. */
const SEEN_KEPT = 5;

const jobOf = ({ key }: PendingReaction): string => key.split('.').slice(2).join('.');

const isOf = (kind: 'changed' | 'seen', step: Keyed): ((stamp: PendingReaction) => boolean) => {
  const prefix = `${kind}.${reactionKeyOf(step)}.`;
  return ({ key }) => key.startsWith(prefix);
};

/** Short, because a stamp may name a thousand hosts. */
export const tagOf = (host: string): string =>
  createHash('sha256').update(host).digest('base64url').slice(0, 6);

/** `hosts` has the tags of the hosts that a `run_once` step was run for. */
export const changedStamp = (step: Keyed, job: string, hosts?: string): PendingReaction => ({
  key: `changed.${reactionKeyOf(step)}.${job}`,
  version: 1,
  hosts,
});

export const seenStamp = (step: Keyed, job: string): PendingReaction => ({
  key: `seen.${reactionKeyOf(step)}.${job}`,
  version: 1,
});

/** The jobs that changed these steps, or any step if there is no list. */
export function jobsThatChanged(
  stamps: readonly PendingReaction[],
  steps: readonly Keyed[] | undefined,
): string[] {
  const changed = stamps.filter(({ key }) => key.startsWith('changed.'));
  if (changed.length === 0) return [];
  const wanted = steps && new Set(steps.map(reactionKeyOf));
  return changed.filter(({ key }) => wanted?.has(key.split('.')[1] ?? '') ?? true).map(jobOf);
}

/** Removes the stamps of earlier jobs that the step's `latest` ones make needless. */
export function clearOlderStamps(step: Keyed, latest: readonly PendingReaction[], own: OwnHost): void {
  const { stateFolder } = own.access.session;
  const isChanged = isOf('changed', step);
  const stamp = latest.find(isChanged);
  for (const { key, hosts } of stamp ? stateFolder.snapshot.stamps.filter(isChanged) : [])
    if (key !== stamp?.key && (hosts === undefined || hosts === stamp?.hosts))
      stateFolder.clearPendingReaction(key);
  if (latest.some(isOf('seen', step))) clearSeen(step, [], own);
}

function clearSeen(step: Keyed, current: readonly string[], { access }: OwnHost): void {
  const { stateFolder } = access.session;
  const old = stateFolder.snapshot.stamps
    .filter(isOf('seen', step))
    .filter((each) => !current.includes(jobOf(each)));
  for (const key of old
    .map((each) => each.key)
    .sort()
    .slice(0, -SEEN_KEPT))
    stateFolder.clearPendingReaction(key);
}

/** Makes `reactors` pending if one of `jobs` is new to this host. What it has seen is recorded under `step`. */
export async function reactToJobs(
  step: Keyed,
  reactors: readonly Step[],
  jobs: readonly string[],
  own: OwnHost,
): Promise<void> {
  const { session, mode } = own.access;
  const { stamps } = session.stateFolder.snapshot;
  const seen = new Set(stamps.filter(isOf('seen', step)).map(jobOf));
  const unseen = [...new Set(jobs)].filter((job) => !seen.has(job));
  if (unseen.length === 0 || reactors.length === 0) return;
  const reactions = own.pending.adopt(reactors, unseen);
  if (mode.dryRun) return;
  clearSeen(step, jobs, own);
  await session.stateFolder.addPendingReactions([...reactions, ...unseen.map((job) => seenStamp(step, job))]);
}
