import { z } from 'zod';
import type { FileEntry, Located } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { ArgumentError, type Preparation } from '../../api/state.js';
import { refuseRoot, removablePath } from '../write/removal.js';
import { parentsOf, pathFrom, pathSet, type PathSet } from './item.js';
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
  readonly tree: Pick<Preparation, 'managedByOthers'>;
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

/**
 * Returns those of `names`, the paths that other steps manage, that lie below `root`, relative to it. Each is
 * resolved both with and without following a final symlink.
 */
export async function managedBelow(host: Host, root: string, names: readonly string[]): Promise<Set<string>> {
  const locate = (name: string, follow: boolean): Promise<string> =>
    host.locate(name, { follow }).then(
      ({ path }) => path,
      (error: unknown) => {
        if (error instanceof HostError) return name;
        throw error;
      },
    );
  const paths = await Promise.all(names.flatMap((name) => [locate(name, false), locate(name, true)]));
  return new Set(paths.map((path) => pathFrom(host, root, path) ?? '').filter(Boolean));
}

export const isMountPoint = (entry: FileEntry, root: FileEntry | null): boolean =>
  entry.type === 'directory' &&
  entry.device !== undefined &&
  root?.device !== undefined &&
  entry.device !== root.device;

/** Lists everything below a directory, by relative path, with parents before their children. */
export async function entriesIn(host: Host, { path: root, entry }: Located): Promise<Map<string, FileEntry>> {
  const below = entry?.type === 'directory' ? await host.below(root) : [];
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
  const [entries, managed] = await Promise.all([
    entriesIn(host, root),
    tree.managedByOthers(host, root.path).then((names) => managedBelow(host, root.path, names)),
  ]);
  const matching = await excluded([...entries.keys()], host.foldPath('A') !== 'A');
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
  for (const [relative, { type }] of entries) {
    if (spared.has(relative) || types.has(host.foldPath(relative)) || withParents(relative).some(covered))
      continue;
    const path = host.paths.join(root.path, relative);
    removals.set(relative, {
      verb: 'remove',
      operations: [{ kind: 'remove', path }],
      changes: { [path]: { old: type, new: null } },
    });
  }
  return { spared, removals };
}
