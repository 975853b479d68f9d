import type { FileEntry } from '../../../platform/api/files.js';
import { locateIfAllowed, type Host } from '../../../platform/api/host.js';
import type { FileOperation } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { belowRoot, isWindowsPath } from '../../../platform/api/windows-names.js';
import { hostPath } from '../../api/arguments.js';

/**
 * The schema of a path that a step may remove. It refuses the root, which `/{{x}}` becomes if `x` is empty,
 * and a path that ends in `.` or `..`, which is rarely the directory that was meant.
 */
export const removablePath = hostPath.refine((given) => {
  const path =
    isWindowsPath(given) && !given.startsWith('/') ? `/${belowRoot(given).replaceAll('\\', '/')}` : given;
  return !/^[/.]*$/.test(path.replaceAll(/\.{3,}/g, 'x')) && !/\/\.\.?\/*$/.test(path);
}, 'must not be the root directory, nor end in "." or ".."');

/** Throws if `path`, with its symlinks resolved on the host, is the root directory. */
export function refuseRoot(host: Host, path: string): void {
  if (host.paths.dirname(path) === path) throw new HostError('That name leads to the root directory.');
}

/**
 * Throws if removing the located `path` would remove the root or cross a mount. The host verifies that again as it
 * removes. With `onlyInside`, the directory is emptied and stays, so it may be a mount point itself.
 */
export async function requireRemovable(host: Host, path: string, onlyInside = false): Promise<void> {
  refuseRoot(host, path);
  const point = (await host.mounts(path)).find((each) => !onlyInside || each !== path);
  if (point !== undefined)
    throw new HostError(
      `${point} is a mount point, and tssh removes nothing across a mount. Unmount it first.`,
    );
}

/**
 * The same for a directory that a command removes. It may lie behind a symlink that root does not follow, and then
 * only the host's own verification is left.
 */
export async function requireRemovableByCommand(host: Host, name: string, onlyInside = false): Promise<void> {
  const found = await locateIfAllowed(host, name, true);
  if (found?.entry) await requireRemovable(host, found.path, onlyInside);
}

/** The operation that removes `entry`, unless something of another type has taken its place. */
export const removeOperation = (path: string, { type, identity }: FileEntry): FileOperation => ({
  kind: 'remove',
  path,
  basedOn: type,
  identity,
});

/** Returns the operation that removes a located path, or throws as `requireRemovable` does. */
export async function removalOf(host: Host, path: string, entry: FileEntry): Promise<FileOperation> {
  if (entry.type !== 'symlink') await requireRemovable(host, path);
  return removeOperation(path, entry);
}
