import type { Host } from '../../platform/host.js';
import { HostError } from '../../platform/probe.js';
import { absolutePath } from '../arguments.js';

/** An empty variable makes `/` of `/{{x}}`, and a stray `..` names a directory that nobody meant. */
export const removablePath = absolutePath.refine(
  (path) => !/^[/.]*$/.test(path.replaceAll(/\.{3,}/g, 'x')) && !/\/\.\.?\/*$/.test(path),
  'must not be the root directory, nor end in "." or ".."',
);

export function refuseRoot(host: Host, path: string): void {
  if (host.paths.dirname(path) === path) throw new HostError('That name leads to the root directory.');
}
