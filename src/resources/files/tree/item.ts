import type { Content } from '../../../platform/api/content.js';
import type { Host } from '../../../platform/api/host.js';
import { withParents } from './patterns.js';

/** Something that a tree is to hold. Its `path` is relative, with `/` between the parts. */
export type TreeItem = {
  readonly path: string;
  readonly mode?: number;
  /** For when it is created, if `mode` is absent. */
  readonly firstMode?: number;
  /** Instead of the step's. */
  readonly owner?: { readonly uid: number; readonly gid: number };
} & (
  | { readonly type: 'file'; readonly content: Content }
  | { readonly type: 'directory' }
  | { readonly type: 'symlink'; readonly target: string }
);

/** In the form of an item's `path`. Nothing if it is not below `root`, and empty if it is `root`. */
export function pathFrom({ paths }: Host, root: string, path: string): string | undefined {
  const names = paths.relative(root, path).split(paths.sep);
  return names[0] === '..' || paths.isAbsolute(names.join(paths.sep)) ? undefined : names.join('/');
}

export interface PathSet {
  has(path: string): boolean;
}

/** It knows its paths in every spelling that the host does. */
export function pathSet({ foldPath }: Host, paths: Iterable<string>): PathSet {
  const folded = new Set([...paths].map(foldPath));
  return { has: (path) => folded.has(foldPath(path)) };
}

export const parentsOf = (paths: Iterable<string>): Set<string> =>
  new Set([...paths].flatMap((path) => withParents(path).slice(0, -1)));

/** The `manages` of a tree. Where a clean reaches into it, that is each item, so that the rest can go. */
export async function pathsOfTree(
  host: Host,
  name: string,
  folder: string | undefined,
  items: () => readonly TreeItem[] | Promise<readonly TreeItem[]>,
): Promise<string[]> {
  if (folder === undefined) return [name];
  const { path: root } = await host.locate(name, { follow: true });
  if (pathFrom(host, root, folder) === undefined) return [name];
  const paths = (await items()).map(({ path }) => path);
  const parents = parentsOf(paths);
  return paths.filter((path) => !parents.has(path)).map((path) => host.paths.join(root, path));
}
