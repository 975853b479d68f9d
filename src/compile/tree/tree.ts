import { readdirSync, statSync, type Dirent, type Stats } from 'node:fs';
import { isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import { formatBytes, LIMITS } from '../../input/limits.js';
import { InputError } from '../../input/problem.js';
import { systemReason } from '../../input/system-error.js';
import { decodeText, readTextFile } from '../../input/text-file.js';
import type { TreeFile } from '../../resources/api/state.js';
import type { TemplateFile } from '../../template/renderer.js';
import { fileContent } from './file-content.js';

/** A regular file under one of the states roots. */
export interface LocatedFile {
  /** The path from its root, with `/` as the separator. */
  readonly inTree: string;
  readonly absolute: string;
  readonly shown: string;
  readonly size: number;
  readonly rootIndex: number;
}

/** The states roots merged into one tree, in which the first root that has a file wins. Each file is read once. */
export interface Tree {
  readonly roots: readonly string[];
  readonly shownRoots: readonly string[];
  /** `inTree` must come from `pathInTree`, which keeps it inside the roots. */
  find(inTree: string): LocatedFile | undefined;
  /** Turns a file's `shown` path back into its `inTree`. */
  inTreeOf(shown: string): string | undefined;
  /** The `inTree` of every file that is not hidden, sorted. */
  list(): readonly string[];
  readState(file: LocatedFile): TemplateFile;
  readSource(file: LocatedFile): TreeFile;
  /** Reads a source as a template. Unlike `readState`, it keeps the file's line ends as they are. */
  readSourceTemplate(file: TreeFile): Promise<TemplateFile>;
}

/** Joins a path to a folder of the tree. Returns undefined if the result would be outside the roots. */
export function pathInTree(folder: string, path: string): string | undefined {
  const joined = posix.join(folder, path);
  const leaves = posix.isAbsolute(path) || joined.split(/[/\\]/).includes('..');
  return leaves ? undefined : joined;
}

export function openTree(root: string, stateRoots: readonly string[]): Tree {
  const roots = stateRoots.map((folder) => resolve(root, folder));
  const show = (absolute: string): string => {
    if (absolute.startsWith(root + sep)) return absolute.slice(root.length + 1);
    const path = relative(root, absolute);
    return path.split(sep)[0] === '..' || isAbsolute(path) ? absolute : path || '.';
  };
  let listing: string[] | undefined;

  const tree: Tree = {
    roots,
    shownRoots: roots.map(show),
    find: memoise((inTree: string) => {
      for (const [rootIndex, folder] of roots.entries()) {
        const absolute = join(folder, inTree);
        const size = sizeOfFile(absolute);
        if (size !== undefined) return { inTree, absolute, shown: show(absolute), size, rootIndex };
      }
      return undefined;
    }),
    inTreeOf: memoise((shown: string) =>
      tree.shownRoots
        .map((root) => (root === '.' ? shown : shown.slice(root.length + 1)).replaceAll(sep, '/'))
        .find((inTree) => tree.find(inTree)?.shown === shown),
    ),
    list: () => (listing ??= [...new Set(roots.flatMap((folder) => filesUnder(folder, '')))].sort()),
    readState: memoise(
      ({ absolute, shown }: LocatedFile) => ({ path: shown, text: readTextFile(absolute, shown, 'states') }),
      pathOf,
    ),
    readSource: memoise(readSource, pathOf),
    readSourceTemplate: memoise(readSourceTemplate),
  };
  return tree;
}

/** The cache key of a file. Callers copy a LocatedFile to add fields, so the object itself cannot be the key. */
const pathOf = ({ absolute }: LocatedFile): string => absolute;

function memoise<Input, Result>(
  compute: (input: Input) => Result,
  cacheKey: (input: Input) => unknown = (input) => input,
): (input: Input) => Result {
  const results = new Map<unknown, { result: Result }>();
  return (input) => {
    const key = cacheKey(input);
    let known = results.get(key);
    if (!known) results.set(key, (known = { result: compute(input) }));
    return known.result;
  };
}

/** These errors also mean "no such file": the path is malformed, is too long, loops, or passes through a file. */
const ABSENT = new Set(['ERR_INVALID_ARG_VALUE', 'EINVAL', 'ENAMETOOLONG', 'ELOOP', 'ENOTDIR']);

/** Returns undefined if nothing is at `path`. Throws if that cannot be told, as below a folder without permission. */
export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (ABSENT.has((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

/**
 * Returns a regular file's size, or 0 for a path that cannot be examined. Such a path counts as a file, so that reading
 * it reports the error, and a later root's file is not silently used instead.
 */
function sizeOfFile(path: string): number | undefined {
  try {
    const stats = statsOf(path);
    return stats?.isFile() ? stats.size : undefined;
  } catch {
    return 0;
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Links to folders are not followed, since they may loop. */
function filesUnder(root: string, folder: string): string[] {
  return entriesOf(join(root, folder))
    .filter(({ name }) => !name.startsWith('.'))
    .flatMap((entry) => {
      const path = posix.join(folder, entry.name);
      return entry.isDirectory() ? filesUnder(root, path) : [path];
    });
}

function readSource({ absolute, shown, size }: LocatedFile): TreeFile {
  try {
    return { path: shown, content: fileContent(absolute, size) };
  } catch (error) {
    throw new InputError('states', { message: `${shown} cannot be read: ${systemReason(error)}.` });
  }
}

async function readSourceTemplate({ path, content }: TreeFile): Promise<TemplateFile> {
  if (content.size > LIMITS.fileBytes) {
    const message = `${path} is larger than ${formatBytes(LIMITS.fileBytes)}, the limit for a template.`;
    throw new InputError('states', { message });
  }
  return { path, text: decodeText(await content.bytes(), path, 'states') };
}
