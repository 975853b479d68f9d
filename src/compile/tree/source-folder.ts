import { readdirSync, readlinkSync, statSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { formatCount, LIMITS } from '../../input/limits.js';
import { InputError } from '../../input/problem.js';
import { systemReason } from '../../input/system-error.js';
import type { FolderItem } from '../../resources/api/state.js';
import { statsOf, type Tree } from './tree.js';

const identityOf = ({ dev, ino }: Stats): string => `${dev}:${ino}`;

/**
 * Lists everything below a folder, parents first, merged from every root. Returns undefined if no root has the folder.
 */
export function readFolder(tree: Tree, inTree: string, keepLinks: boolean): FolderItem[] | undefined {
  const items = new Map<string, FolderItem>();

  function visit(folder: string, relative: string, above: readonly string[]): void {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const [absolute, path] = [join(folder, entry.name), posix.join(relative, entry.name)];
      const earlier = items.get(path);
      if (items.size > LIMITS.treeEntries)
        throw new Error(`it holds more than ${formatCount(LIMITS.treeEntries)} entries`);
      if (keepLinks && entry.isSymbolicLink()) {
        items.set(path, earlier ?? { path, type: 'symlink', target: readlinkSync(absolute) });
        continue;
      }
      const stats = statsOf(absolute);
      if (!stats)
        throw new Error(`${path} is a link that leads nowhere. Remove it, or set "keep_symlinks: true"`);
      if (earlier && !(earlier.type === 'directory' && stats.isDirectory())) continue;
      const mode = stats.mode & 0o777;
      if (stats.isDirectory()) {
        if (above.includes(identityOf(stats))) throw new Error(`${path} is a link to a folder above it`);
        items.set(path, earlier ?? { path, type: 'directory', mode });
        visit(absolute, path, [...above, identityOf(stats)]);
        continue;
      }
      const located = tree.find(posix.join(inTree, path));
      if (!located) throw new Error(`${path} is not a regular file`);
      items.set(path, {
        path,
        type: 'file',
        mode,
        shown: located.shown,
        read: () => tree.readSource(located),
      });
    }
  }

  let folders: string[];
  try {
    folders = tree.roots.map((root) => join(root, inTree)).filter((folder) => statsOf(folder)?.isDirectory());
    for (const folder of folders) visit(folder, '', [identityOf(statSync(folder))]);
  } catch (error) {
    throw new InputError('states', {
      message: `the folder ${inTree} cannot be read: ${systemReason(error)}.`,
    });
  }
  return folders.length === 0
    ? undefined
    : [...items.values()].sort((one, other) => (one.path < other.path ? -1 : 1));
}
