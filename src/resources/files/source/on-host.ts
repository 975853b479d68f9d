import type { Content } from '../../../platform/api/content.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import type { Preparation } from '../../api/state.js';
import { Spool } from './spool.js';

/** A file of the host, which the host can copy by itself. */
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

/** Nothing if the file does not exist. */
export async function contentOnHost(host: Host, name: string): Promise<Content | undefined> {
  const { entry, path, sha256 } = await host.hash(name);
  if (!entry) return undefined;
  if (sha256 === null) throw new HostError(`The source ${name} is not a regular file.`);
  return hostContent(host, path, entry.size, sha256);
}

const fetched = (): Map<string, Promise<Content>> => new Map();

/** Content of a host is fetched once a run, from the first host that has it. */
export async function onController(content: Content, tree: Pick<Preparation, 'shared'>): Promise<Content> {
  const { hostPath } = content;
  if (hostPath === undefined) return content;
  const [known, sha256] = [tree.shared(fetched), await content.sha256()];
  const fetch = async (): Promise<Content> => {
    const copy = await new Spool().add(content.chunks());
    if ((await copy.sha256()) !== sha256) throw new HostError(`${hostPath} changed while it was read.`);
    return copy;
  };
  // Another host's failure is not this one's.
  const copy = known.get(sha256)?.catch(fetch) ?? fetch();
  known.set(sha256, copy);
  return copy;
}
