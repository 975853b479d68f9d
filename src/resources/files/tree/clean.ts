import { z } from 'zod';
import type { FileEntry, Located } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import { ArgumentError, type Preparation } from '../../api/state.js';
import { refuseRoot, removablePath, removeOperation } from '../write/removal.js';
import { parentsOf, pathFrom, pathSet, relativeTo, type PathSet } from './item.js';
import { pathPatterns, selectorOf, withParents, type Selector } from './patterns.js';
import type { EntryChange } from './entry-change.js';

export const cleanArguments = {
  clean: z.boolean().default(false).describe('Remove all else below it, but not what other steps manage.'),
  exclude_pat: pathPatterns.describe(
    'Relative paths to leave alone: globs, or regular expressions after `E@`.',
  ),
};

export interface CleanOptions {
  readonly excluded: Selector;
  readonly tree: Pick<Preparation, 'managedBelow'>;
}

/** Validates `clean` and `exclude_pat`. Returns undefined unless the step sets `clean`. */
export function prepareCleaning(
  args: z.output<z.ZodObject<typeof cleanArguments>> & { name: string },
  tree: Preparation,
): CleanOptions | undefined {
  const excluded = selectorOf('exclude_pat', args.exclude_pat);
  if (args.clean && !removablePath.safeParse(args.name).success)
    throw new ArgumentError(
      'clean',
      `"clean" refuses "${args.name}": it is the root directory, or ends in "." or "..".`,
    );
  return args.clean ? { excluded, tree } : undefined;
}

/** A btrfs subvolume is in no mount table, but has a device of its own. */
export const isMountPoint = (entry: FileEntry, root: FileEntry | null): boolean =>
  entry.isMountPoint ??
  (entry.type === 'directory' &&
    entry.device !== undefined &&
    root?.device !== undefined &&
    entry.device !== root.device);

/** Lists everything below a directory, by relative path, with parents before their children. */
export async function entriesIn(
  host: Host,
  { path: root, entry }: Located,
  options?: Parameters<Host['below']>[1],
): Promise<Map<string, FileEntry>> {
  const below = entry?.type === 'directory' ? await host.below(root, options) : [];
  return new Map([...below].map(([path, found]) => [pathFrom(host, root, path) ?? '', found]));
}

interface CleanResult {
  /** The paths that `clean` must not remove, and the directories above them. */
  readonly spared: PathSet;
  /** The removals, by relative path. Removing a directory covers everything in it. */
  readonly removals: ReadonlyMap<string, EntryChange>;
}

/**
 * Works out what `clean` removes below `root`. `wanted` has the paths that the step itself manages. If one of
 * them is not to be a directory, what is below it is skipped, as the step replaces it whole.
 */
export async function clean(
  host: Host,
  root: Located,
  wanted: ReadonlyMap<string, { readonly type: string }>,
  { excluded, tree }: CleanOptions,
): Promise<CleanResult> {
  refuseRoot(host, root.path);
  const [entries, named] = await Promise.all([
    entriesIn(host, root, { stopAtMounts: true }),
    tree.managedBelow(host, root.path, { cleans: true, asWritten: true }),
  ]);
  const matching = await excluded([...entries.keys()], host.foldPath('A') !== 'A');
  const sparing = (managed: readonly string[]): CleanResult =>
    removalsOf(host, root, { entries, matching, wanted, managed: relativeTo(host, root.path, managed) });
  // Symlinks can only add to what is spared, so they need no resolving while nothing is at stake.
  const result = sparing(named);
  const isReplacing = [...wanted].some(([path, { type }]) => (entries.get(path)?.type ?? type) !== type);
  if (result.removals.size === 0 && !isReplacing) return result;
  return sparing(await tree.managedBelow(host, root.path, { cleans: true }));
}

/** All by path relative to the cleaned directory. */
interface Contents {
  readonly entries: ReadonlyMap<string, FileEntry>;
  readonly matching: ReadonlySet<string>;
  readonly wanted: ReadonlyMap<string, { readonly type: string }>;
  readonly managed: readonly string[];
}

function removalsOf(
  host: Host,
  root: Located,
  { entries, matching, wanted, managed }: Contents,
): CleanResult {
  const isManaged = pathSet(host, managed);
  const types = new Map([...wanted].map(([path, { type }]) => [host.foldPath(path), type]));
  const own = [...entries]
    .filter(
      ([path, entry]) =>
        matching.has(path) ||
        isMountPoint(entry, root.entry) ||
        withParents(path).some((stop) => isManaged.has(stop)),
    )
    .map(([path]) => path);
  const spared = pathSet(host, [...own, ...parentsOf([...own, ...managed])]);
  const removals = new Map<string, EntryChange>();
  const covered = (parent: string): boolean =>
    removals.has(parent) || (types.get(host.foldPath(parent)) ?? 'directory') !== 'directory';
  for (const [relative, entry] of entries) {
    if (spared.has(relative) || types.has(host.foldPath(relative)) || withParents(relative).some(covered))
      continue;
    const path = host.paths.join(root.path, relative);
    removals.set(relative, {
      verb: 'remove',
      operations: [removeOperation(path, entry)],
      changes: { [path]: { old: entry.type, new: null } },
    });
  }
  return { spared, removals };
}
