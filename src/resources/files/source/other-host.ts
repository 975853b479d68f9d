// Sources of the form `host://NAME/PATH`.
import type { Content } from '../../../platform/api/content.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { isWindowsPath } from '../../../platform/api/windows-names.js';
import { ArgumentError, type Preparation } from '../../api/state.js';
import { NotFound } from './download.js';
import { contentOnHost } from './on-host.js';

/** The file is missing on the host that should have it. One of the step's requisites may be what makes it. */
export class MissingOnOtherHost extends NotFound {}

/** Each check of a step has a `Host` of its own, so these are the checks that have opened such a source. */
const readers = new WeakSet<Host>();

export const isHostUrl = (reference: string): boolean => reference.startsWith('host://');

/** Whether this check has opened a file of another host. That may be a private key, which no masking knows of. */
export const hasReadOtherHost = (host: Host): boolean => readers.has(host);

/** Call it in a check before that reads another host. A prefetch ends here, since a requisite may yet change that host. */
export function beginReadingOtherHost(host: Host): void {
  if (host.lookingAhead) throw new HostError('A file of another host is read at its step.');
  readers.add(host);
}

/** The part after the name, as a path of that host. On Windows, `/C:/a` means `C:/a`. */
export function pathOfHostUrl(path: string, host: Host): string {
  if (host.paths.sep === '/') return path;
  if (isWindowsPath(path.slice(1))) return path.slice(1);
  throw new HostError(`${path} names no drive. For a Windows host, write host://NAME/C:/PATH.`);
}

/** Checks the reference at compile time, and returns the function that opens it at the step's turn. */
export function otherHostSource(
  reference: string,
  argument: string,
  tree: Preparation,
): (host: Host) => Promise<Content> {
  const [, name, path] = /^host:\/\/([^/]+)(\/.+)$/s.exec(reference) ?? [];
  if (name === undefined || path === undefined)
    throw new ArgumentError(argument, `"${reference}" needs a host and a path, as in host://db1/etc/ca.pem.`);
  const openThere = tree.filesOf(name, argument);
  return async (host) => {
    beginReadingOtherHost(host);
    const isOwn = host.facts['id'] === name;
    const content = await (isOwn ? contentOnHost(host, pathOfHostUrl(path, host)) : openThere(path));
    if (!content) throw new MissingOnOtherHost(`The source ${path} does not exist on ${name}.`);
    return content;
  };
}
