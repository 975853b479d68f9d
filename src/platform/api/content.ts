import { createHash } from 'node:crypto';

/** The bytes to write to a file. A large file is streamed, so it is never all in memory. */
export interface Content {
  readonly size: number;
  /** The path of a file on the host that already has these bytes, so that they need not be uploaded. */
  readonly hostPath?: string;
  /** Fetches bytes that are still elsewhere. It is called before they are sent, so that a failure breaks no request. */
  load?(): Promise<unknown>;
  /** In hex. Computed once. */
  sha256(): Promise<string>;
  /** Loads all the bytes into memory, so check `size` first. */
  bytes(): Promise<Uint8Array>;
  chunks(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export const sha256Of = (data: string | Uint8Array): string =>
  createHash('sha256').update(data).digest('hex');

/** Wraps text or bytes. Text is encoded only on demand, because most content is only hashed and never sent. */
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
