import type { Content } from '../../../platform/api/content.js';
import type { Host } from '../../../platform/api/host.js';
import { withParents } from './patterns.js';

/** A file, directory or symlink that a directory tree should contain. `path` is relative and uses `/`. */
export type TreeItem = {
  readonly path: string;
  readonly mode?: number;
  /** The mode to create it with if `mode` is not set. An existing entry keeps its own. */
  readonly firstMode?: number;
  /** Overrides the step's `user` and `group`. */
  readonly owner?: { readonly uid: number; readonly gid: number };
} & (
  | { readonly type: 'file'; readonly content: Content }
  | { readonly type: 'directory' }
  | { readonly type: 'symlink'; readonly target: string }
);

/**
 * Returns `path` relative to `root`, with `/`. It is empty for `root` itself, and undefined outside `root`.
 */
export function pathFrom({ paths }: Host, root: string, path: string): string | undefined {
  const names = paths.relative(root, path).split(paths.sep);
  return names[0] === '..' || paths.isAbsolute(names.join(paths.sep)) ? undefined : names.join('/');
}

/** Those of `paths` that lie below `root`, relative to it. */
export const relativeTo = (host: Host, root: string, paths: readonly string[]): string[] =>
  paths.map((path) => pathFrom(host, root, path) ?? '').filter(Boolean);

export interface PathSet {
  has(path: string): boolean;
}

/** A set of paths that compares them as the host does: on Windows, without regard to case. */
export function pathSet({ foldPath }: Host, paths: Iterable<string>): PathSet {
  const folded = new Set([...paths].map(foldPath));
  return { has: (path) => folded.has(foldPath(path)) };
}

export const parentsOf = (paths: Iterable<string>): Set<string> =>
  new Set([...paths].flatMap((path) => withParents(path).slice(0, -1)));

/**
 * Gives the `paths` of the directory, for a step that fills the directory `name`. If another step cleans `folder` and that
 * is at or below `name`, this lists the items one by one, so that everything else there can be removed.
 */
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
