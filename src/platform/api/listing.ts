import type { PlatformPath } from 'node:path';
import { formatCount, LIMITS } from '../../input/limits.js';
import type { FileEntry } from './files.js';
import { HostError } from './probe.js';

/** Looks up the entry of each name that the host listed below `folder`. Returns them by path, parents first. */
export async function entriesBelow(
  folder: string,
  names: readonly string[] | null,
  paths: PlatformPath,
  entry: (path: string) => Promise<FileEntry | null>,
): Promise<Map<string, FileEntry>> {
  if (!names)
    throw new HostError(
      `Cannot list all of ${folder}: a part is closed to this login, or it holds too many names.`,
    );
  if (names.length > LIMITS.treeEntries)
    throw new HostError(
      `${folder} holds more than the ${formatCount(LIMITS.treeEntries)} entries that tssh lists.`,
    );
  const below = names.map((name) => paths.join(folder, name)).sort();
  const entries = await Promise.all(below.map(entry));
  return new Map(
    below.flatMap((path, index): [string, FileEntry][] => {
      const found = entries[index];
      if (!found && path.includes('\uFFFD'))
        throw new HostError(`The name of ${path} is not UTF-8. Rename it.`);
      return found ? [[path, found]] : [];
    }),
  );
}
