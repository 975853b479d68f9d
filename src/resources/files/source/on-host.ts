import type { Content } from '../../../platform/api/content.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import type { Preparation } from '../../api/state.js';
import { Spool } from './spool.js';

/** Describes a file on the host as `Content`. Its `hostPath` lets the host copy it without a transfer. */
export function hostContent(host: Host, path: string, size: number, sha256: string): Content {
  const bytes = async (): Promise<Uint8Array> => (await host.read(path)) ?? Buffer.of();
  return {
    size,
    hostPath: path,
    sha256: () => Promise.resolve(sha256),
    bytes,
    chunks: () => host.chunks(path),
  };
}

/** Returns a host's file as `Content`, or undefined if it does not exist. */
export async function contentOnHost(host: Host, name: string): Promise<Content | undefined> {
  const { entry, path, sha256 } = await host.hash(name);
  if (!entry) return undefined;
  if (sha256 === null) throw new HostError(`The source ${name} is not a regular file.`);
  return hostContent(host, path, entry.size, sha256);
}

const fetched = (): Map<string, Promise<Content>> => new Map();

/** Copies content that is on a host to the controller. Hosts with the same content share one copy per run. */
export async function onController(content: Content, tree: Pick<Preparation, 'shared'>): Promise<Content> {
  const { hostPath } = content;
  if (hostPath === undefined) return content;
  const [known, sha256] = [tree.shared(fetched), await content.sha256()];
  const fetch = async (): Promise<Content> => {
    const copy = await new Spool().add(content.chunks());
    if ((await copy.sha256()) !== sha256) throw new HostError(`${hostPath} changed while it was read.`);
    return copy;
  };
  // If fetching from another host failed, fetch from this one.
  const copy = known.get(sha256)?.catch(fetch) ?? fetch();
  known.set(sha256, copy);
  return copy;
}
