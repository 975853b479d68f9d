import type { Host } from '../../../platform/api/host.js';
import type { OperationResult, RunCommand } from '../../../platform/api/operation.js';
import type { LastRefresh } from '../../../platform/api/packages.js';
import { HostError } from '../../../platform/api/probe.js';
import { cannot, change, failed, failureOf, type Change, type Verdict } from '../../api/verdict.js';
import { requireAble, type InstallOptions } from './arguments.js';
import { amended, goOnWith } from './sequence.js';

/** For this long after a refresh, lists that show no newer version are trusted and not refreshed again. */
const TRUSTED_MS = 3_600_000;

/**
 * The exit codes with which the managers report a failed repository. Packages from the others can still be installed.
 */
const REPOSITORY_FAILED = [1, 4, 6, 100];

type Plan = (host: Host) => Promise<Verdict>;
type Guess = Pick<Change, 'todo' | 'changes' | 'later'>;

/**
 * Runs `plan` against the package lists, and refreshes them first if that is due. `guess` is what a dry run shows
 * when the old lists cannot tell what will change.
 */
export async function withLists(
  host: Host,
  options: InstallOptions,
  plan: Plan,
  guess: Guess,
): Promise<Verdict> {
  const manager = host.packages();
  const refresh = manager.refresh(options);
  const [byOldLists, last] = await Promise.all([attempt(plan, host), manager.lastRefresh()]);
  if (options.refresh === false) return byOldLists;
  if (host.hasRun(refresh.milestone ?? '') && !last.outdated) {
    if (byOldLists.kind === 'change' || last.ageMs !== undefined) return byOldLists;
    return cannot(
      `${byOldLists.because}\nThe package lists could not be refreshed in this run, so more may be on offer.`,
    );
  }
  if (!isDue(options, last, byOldLists)) return byOldLists;
  requireAble(host, options);
  const known = byOldLists.kind === 'change';
  return change({
    ...(known ? { todo: byOldLists.todo, changes: byOldLists.changes, later: byOldLists.operations } : guess),
    done: 'refreshed the package lists',
    uncertain: !known,
    operations: [options.needsAllRepositories ? refresh : tolerant(refresh)],
    async after(now, results) {
      const stopped = failureOf(results);
      if (stopped !== undefined) return failed(`Could not refresh the package lists: ${stopped}`);
      const next = await attempt(plan, now);
      const trouble = refreshTrouble(results);
      if (trouble === undefined) return goOnWith(next);
      const note = `Refreshing the package lists failed: ${trouble}`;
      if (next.kind !== 'change') return failed(`${next.because}\n${note}`);
      return amended(next, (outcome) => ({ ...outcome, comment: `${outcome.comment}\n${note}` }));
    },
  });
}

function isDue(
  { refresh, validMs }: InstallOptions,
  { ageMs, outdated }: LastRefresh,
  byOldLists: Verdict,
): boolean {
  if (outdated || ageMs === undefined) return true;
  if (validMs !== undefined) return ageMs >= validMs;
  return refresh === true || byOldLists.kind !== 'right' || ageMs >= TRUSTED_MS;
}

/** Turns a HostError from `plan` into a verdict, because the lists may just be missing, and a refresh may fix that. */
const attempt = (plan: Plan, host: Host): Promise<Verdict> =>
  plan(host).catch((error: unknown) => {
    if (error instanceof HostError) return cannot(error.message);
    throw error;
  });

const tolerant = (refresh: RunCommand): RunCommand => ({
  ...refresh,
  succeedsWith: [0, ...REPOSITORY_FAILED],
});

function refreshTrouble([result]: readonly OperationResult[]): string | undefined {
  const output = result?.status === 'done' ? result.output : undefined;
  if (!output?.exitCode) return undefined;
  return failureOf([{ status: 'failed', reason: `exit ${output.exitCode}`, output }]);
}
