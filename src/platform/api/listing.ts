import type { PlatformPath } from 'node:path';
import { formatCount, LIMITS } from '../../input/limits.js';
import { ancestorsOf } from './ancestors.js';
import type { FileEntry } from './files.js';
import { HostError } from './probe.js';

/**
 * Looks up the entry of each name that the host listed below `folder`, except those inside `mounts`. Returns them
 * by path, parents first.
 */
export async function entriesBelow(
  folder: string,
  names: readonly string[] | null,
  mounts: ReadonlySet<string>,
  paths: PlatformPath,
  entry: (path: string) => Promise<FileEntry | null>,
): Promise<Map<string, FileEntry>> {
  if (!names)
    throw new HostError(
      `Cannot list all of ${folder}: a part is closed to this login, or it holds too many names.`,
    );
  const below = names
    .map((name) => paths.join(folder, name))
    .filter((path) => mounts.size === 0 || ![...ancestorsOf(path, paths)].some((above) => mounts.has(above)))
    .sort();
  if (below.length > LIMITS.treeEntries)
    throw new HostError(
      `${folder} holds more than the ${formatCount(LIMITS.treeEntries)} entries that tssh lists.`,
    );
  const entries = await Promise.all(below.map(entry));
  return new Map(
    below.flatMap((path, index): [string, FileEntry][] => {
      const found = entries[index];
      if (!found && path.includes('\uFFFD'))
        throw new HostError(`The name of ${path} is not UTF-8. Rename it.`);
      return found ? [[path, mounts.has(path) ? { ...found, isMountPoint: true } : found]] : [];
    }),
  );
}
