import type { Host } from '../../../platform/api/host.js';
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
