import type { Content } from '../../../platform/content.js';
import type { Host } from '../../../platform/host.js';
import { HostError } from '../../../platform/probe.js';

/** A file of the host, which the host can copy by itself. */
export function hostContent(host: Host, path: string, size: number, sha256: string): Content {
  const bytes = async (): Promise<Uint8Array> => (await host.read(path)) ?? Buffer.of();
  return {
    size,
    hostPath: path,
    sha256: () => Promise.resolve(sha256),
    bytes,
    async *chunks() {
      yield await bytes();
    },
  };
}

/** Nothing if the file does not exist. */
export async function contentOnHost(host: Host, name: string): Promise<Content | undefined> {
  const { entry, path, sha256 } = await host.hash(name);
  if (!entry) return undefined;
  if (sha256 === null) throw new HostError(`The source ${name} is not a regular file.`);
  return hostContent(host, path, entry.size, sha256);
}
