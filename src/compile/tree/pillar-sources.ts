import { basename, dirname, resolve, sep } from 'node:path';
import { readTextFile } from '../../input/text-file.js';
import { isFolder, isProgram, shownPath } from '../../inventory/files.js';
import type { PillarSource } from '../../template/front-end.js';
import { openTree, type Tree } from './tree.js';

/** The folders make one tree, in which the first that has a file wins. Files and programs follow it, in order. */
export function openPillar(root: string, paths: readonly string[]): PillarSource<Tree>[] {
  const absolute = paths.map((path) => resolve(root, path));
  const folders = absolute.filter(isFolder);
  const others = absolute
    .filter((path) => !folders.includes(path))
    .map((path) => {
      const shown = shownPath(path, root);
      // A file of pillar may be executable by accident, and `#!jinja|yaml` names no interpreter.
      return isProgram(path) && /^#!\s*\//.test(readTextFile(path, shown, 'project'))
        ? { program: path, shown }
        : { files: openTree(root, [dirname(path)]), only: basename(path) };
    });
  return folders.length > 0 ? [{ files: openTree(root, folders) }, ...others] : others;
}

/** Whether a file of the states `tree` belongs to the pillar. A pillar root that is also a states root proves nothing. */
export function isPillarFile(shown: string, tree: Tree, pillar: readonly PillarSource<Tree>[] = []): boolean {
  return pillar.some((source) => {
    if (!('files' in source)) return false;
    const { files, only } = source;
    if (only !== undefined) return files.find(only)?.shown === shown;
    return files.shownRoots.some(
      (folder) =>
        shown.startsWith(folder + sep) &&
        !tree.shownRoots.some((states) => (states + sep).startsWith(folder + sep)),
    );
  });
}
