import type { Host } from '../../../platform/api/host.js';
import type { Terms } from '../../../platform/api/packages.js';
import {
  change,
  failed,
  failureOf,
  right,
  succeeded,
  type Changes,
  type Verdict,
} from '../../api/verdict.js';
import { requireAble } from './arguments.js';
import { matchesGlob } from './version.js';

export const isHeld = (name: string, holds: readonly string[]): boolean =>
  holds.some((glob) => matchesGlob(name, glob));

/** For each package, whether it is to have a package hold. */
export type DesiredHolds = ReadonlyMap<string, boolean>;

const unmetOf = (desired: DesiredHolds, holds: readonly string[]): [string, boolean][] =>
  [...desired].filter(([name, held]) => isHeld(name, holds) !== held);

export const holdChanges = (moves: Iterable<[string, boolean]>): Changes =>
  Object.fromEntries([...moves].map(([name, held]) => [`${name} hold`, { old: !held, new: held }]));

export async function holdVerdict(
  desired: DesiredHolds,
  terms: Terms,
  host: Host,
  because: string,
): Promise<Verdict> {
  const manager = host.packages();
  const unmet = unmetOf(desired, await manager.holds());
  if (unmet.length === 0) return right(because);
  requireAble(host);
  const [toHold = [], toRelease = []] = [true, false].map((wanted) =>
    unmet.filter(([, held]) => held === wanted).map(([name]) => name),
  );
  const describe = (holding: string, releasing: string): string =>
    [
      toHold.length > 0 && `${holding} ${toHold.join(', ')}`,
      toRelease.length > 0 && `${releasing} ${toRelease.join(', ')}`,
    ]
      .filter(Boolean)
      .join(' and ');
  const [todo, done] = [describe('hold', 'release'), describe('held', 'released')];
  return change({
    todo,
    done,
    changes: holdChanges(unmet),
    operations: [
      ...(toRelease.length > 0 ? [manager.release(toRelease, terms)] : []),
      ...(toHold.length > 0 ? [manager.hold(toHold, terms)] : []),
    ],
    async after(now, results) {
      const left = new Map(unmetOf(desired, await now.packages().holds()));
      const changes = holdChanges(unmet.filter(([name]) => !left.has(name)));
      const trouble = failureOf(results);
      if (trouble === undefined && left.size === 0) return succeeded(done, changes);
      const found = [...left].map(([name, held]) => `${name} is ${held ? 'not' : 'still'} held`).join(', ');
      const needsPlugin = trouble !== undefined && (manager.name === 'dnf' || manager.name === 'yum');
      const hint = needsPlugin ? `\nHolds need ${manager.name}'s versionlock plugin.` : '';
      return failed(`Could not ${todo}: ${trouble ?? found}${hint}`, changes);
    },
  });
}
