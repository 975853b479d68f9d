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

export const sha256Of = (data: string | Uint8Array): string =>
  createHash('sha256').update(data).digest('hex');

/** Text is encoded only when its bytes are wanted: most is only compared, or only listed. */
export function contentOf(data: string | Uint8Array): Content {
  const encoded = (): Uint8Array => (typeof data === 'string' ? (data = Buffer.from(data)) : data);
  let digest: string | undefined;
  return {
    size: Buffer.byteLength(data),
    sha256: () => Promise.resolve((digest ??= sha256Of(data))),
    bytes: () => Promise.resolve(encoded()),
    chunks: () => [encoded()],
  };
}
