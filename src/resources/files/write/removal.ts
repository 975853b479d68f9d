import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { belowRoot, isWindowsPath } from '../../../platform/api/windows-names.js';
import { hostPath } from '../../api/arguments.js';

/** An empty variable makes `/` of `/{{x}}`, and a stray `..` names a directory that nobody meant. */
export const removablePath = hostPath.refine((given) => {
  const path =
    isWindowsPath(given) && !given.startsWith('/') ? `/${belowRoot(given).replaceAll('\\', '/')}` : given;
  return !/^[/.]*$/.test(path.replaceAll(/\.{3,}/g, 'x')) && !/\/\.\.?\/*$/.test(path);
}, 'must not be the root directory, nor end in "." or ".."');

export function refuseRoot(host: Host, path: string): void {
  if (host.paths.dirname(path) === path) throw new HostError('That name leads to the root directory.');
}
