import { createHash } from 'node:crypto';

/** Bytes that the controller holds or can produce. A large file is streamed and never held. */
export interface Content {
  readonly size: number;
  /** A file of the host that has these bytes, so that they need not travel. */
  readonly hostPath?: string;
  /** In hex. Computed once. */
  sha256(): Promise<string>;
  /** The whole of it: look at `size` first. */
  bytes(): Promise<Uint8Array>;
  chunks(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export const sha256Of = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

export function contentOf(data: string | Uint8Array): Content {
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  let digest: string | undefined;
  return {
    size: bytes.length,
    sha256: () => Promise.resolve((digest ??= sha256Of(bytes))),
    bytes: () => Promise.resolve(bytes),
    chunks: () => [bytes],
  };
}
