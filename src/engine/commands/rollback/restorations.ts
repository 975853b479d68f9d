import type { PlatformPath } from 'node:path';
import { ancestorsOf } from '../../../platform/api/ancestors.js';
import type { UndoEntry } from '../../../platform/session/state-folder.js';

/** What one step of a rollback undoes: a run of the job's changes to one path. */
export interface Restoration {
  readonly path: string;
  /** Its place among the job's changes. */
  readonly order: number;
  /** What the job did to the path, in order. */
  readonly history: UndoEntry[];
  /** For a directory that the job moved: where to. */
  readonly movedTo?: string;
  /** The markers of the directories that the job had removed or moved here before. Restoring one replaces this path. */
  readonly markers: readonly string[];
  /** A directory above the path that was a symlink before the job. */
  readonly formerSymlink?: string;
  /** The job had made the path or a directory above it, so a whole rollback may leave no directory here. */
  readonly wasMade?: boolean;
  /** What must be undone first, such as the changes within a moved directory before it moves back. */
  readonly requires: Restoration[];
  /** Why the path cannot be put back, where that is known without reading it. */
  readonly refusal?: string;
  readonly force: boolean;
  readonly notice: (message: string) => void;
}

/** Whether the entry is of a directory that was removed or moved away. */
export const takesDirectory = ({ before, after }: UndoEntry): boolean =>
  before?.type === 'directory' && after.type === 'absent';

/**
 * Groups a job's changes by path, the latest first. So a directory is emptied before it is removed, and restored
 * before its files. Once a directory is removed or moved, its paths name other files, so they start new groups.
 */
export function restorationsOf(
  log: readonly UndoEntry[],
  paths: PlatformPath,
  options: Pick<Restoration, 'force' | 'notice'>,
): Restoration[] {
  const all: Restoration[] = [];
  const open = new Map<string, Restoration>();
  /** By path: the latest removal or move of a directory there. */
  const directories = new Map<string, Restoration>();
  const moves = new Map(
    log.flatMap((each) => (each.source && takesDirectory(each.source) ? [[each.source.marker, each]] : [])),
  );
  const directoriesAt = (path: string): Restoration[] =>
    [path, ...ancestorsOf(path, paths)].flatMap((place) => directories.get(place) ?? []);

  function start(entry: UndoEntry, movedTo?: string): Restoration {
    const { path } = entry.after;
    const earlier = [path, ...(movedTo === undefined ? [] : [movedTo])].flatMap(directoriesAt);
    const wasSymlink = (place: string): boolean => open.get(place)?.history[0]?.before?.type === 'symlink';
    const wasNoDirectory = (place: string): boolean =>
      open.has(place) && open.get(place)?.history[0]?.before?.type !== 'directory';
    const restoration: Restoration = {
      ...options,
      path,
      order: all.length,
      history: [entry],
      movedTo,
      markers: earlier.flatMap(({ history }) => history[0]?.marker ?? []),
      formerSymlink: [...ancestorsOf(path, paths)].find(wasSymlink),
      wasMade: earlier.length > 0 || [path, ...ancestorsOf(path, paths)].some(wasNoDirectory),
      requires: [],
    };
    for (const directory of earlier)
      if (directory.movedTo !== undefined) directory.requires.push(restoration);
    all.push(restoration);
    return restoration;
  }

  function add(entry: UndoEntry): void {
    const { path } = entry.after;
    const current = open.get(path);
    if (current && directoriesAt(path).every(({ order }) => order <= current.order))
      current.history.push(entry);
    else open.set(path, start(entry));
  }

  for (const entry of log) {
    const { path } = entry.after;
    const destination = moves.get(entry.marker);
    if (destination) {
      // The move is undone first. What it replaced is then put back like a removed file.
      const { after, before } = destination;
      if (before) add({ ...destination, source: undefined, after: { ...after, type: 'absent' } });
      const move = start(entry, after.path);
      directories.set(path, move).set(after.path, move);
    } else if (takesDirectory(entry)) {
      const removal = start(entry);
      open.set(path, removal);
      directories.set(path, removal);
    } else if (!entry.source || !moves.has(entry.source.marker)) {
      add(entry);
    }
  }
  keepLastCopies(all.reverse());
  return all;
}

/**
 * A file that the job made with another's old content, as `backup` does, is removed only after that other file is
 * back. Otherwise a rollback whose own backup is damaged would remove the last copy.
 */
function keepLastCopies(latestFirst: readonly Restoration[]): void {
  const byOldHash = new Map<string, Restoration>();
  for (const restoration of latestFirst) {
    const [first] = restoration.history;
    const original = byOldHash.get(restoration.history.at(-1)?.after.sha256 ?? '');
    if (original && !first?.before) restoration.requires.push(original);
    if (first?.sha256) byOldHash.set(first.sha256, restoration);
  }
}
