import type { PlatformPath } from 'node:path';
import type { FileEntry, Located } from './files.js';
import { HostError } from './probe.js';

const MOST_LINKS = 40;

export interface Walk {
  readonly paths: PlatformPath;
  entry(path: string): Promise<FileEntry | null>;
  /** Whether a link at the very end is resolved too. */
  readonly follow: boolean;
  /** Throws if the link may not be followed. */
  checkLink(path: string, link: FileEntry): void;
}

/**
 * Resolves a path as the kernel would, but on the controller. That gives every file one name in the cache, lets
 * a dry run follow symlinks that are only planned, and lets us check each symlink's owner before following it.
 */
export async function locate(requested: string, walk: Walk): Promise<Located> {
  let path = requested;
  for (let links = 0; links <= MOST_LINKS; links++) {
    const found = await walkToLink(path, walk);
    if (typeof found !== 'string') return found;
    path = found;
  }
  throw new HostError(`${requested} leads through a loop of symlinks.`);
}

/**
 * Returns the result if the path has no symlink to follow. Otherwise returns the path with the first one
 * resolved.
 */
async function walkToLink(given: string, walk: Walk): Promise<Located | string> {
  const { paths } = walk;
  // Windows accepts either slash, and resolves `..` before it follows any link.
  const path = paths.sep === '/' ? given : paths.normalize(given);
  const { root } = paths.parse(path);
  const names = path
    .slice(root.length)
    .split(paths.sep)
    .filter((name) => name !== '' && name !== '.');
  // Resolving `..` as text is safe here. It is wrong only after a symlink, and the walk stops at the first one.
  const stops = [root];
  let end = root;
  for (const name of names) {
    end = name === '..' ? paths.join(end, name) : end + (end === root ? '' : paths.sep) + name;
    stops.push(end);
  }
  const entries = await Promise.all(stops.map((stop) => walk.entry(stop)));

  for (const [index, stop] of stops.slice(0, -1).entries()) {
    const entry = entries[index];
    if (entry?.type === 'symlink') return through(stop, entry, names.slice(index), walk);
    if (entry?.closed) throw new HostError(`Permission denied: this login may not look into ${stop}.`);
    if (entry?.type === 'directory') continue;
    if (names.slice(index).includes('..'))
      throw new HostError(`${stop} is not a directory, so ${path} leads nowhere.`);
    return {
      path: end,
      entry: null,
      missingParents: stops.slice(index, -1),
      ...(entry && { blockedBy: stop }),
    };
  }
  const entry = entries.at(-1) ?? null;
  if (entry?.type === 'symlink' && walk.follow) return through(end, entry, [], walk);
  return { path: end, entry, missingParents: [] };
}

function through(path: string, link: FileEntry, rest: readonly string[], walk: Walk): string {
  walk.checkLink(path, link);
  const { paths } = walk;
  const target = link.target ?? '';
  if (target === '' || target.includes('\uFFFD')) throw new HostError(`Cannot read where ${path} points.`);
  return [...(paths.isAbsolute(target) ? [] : [paths.dirname(path)]), target, ...rest].join(paths.sep);
}
