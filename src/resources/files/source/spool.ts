import { createHash, randomBytes } from 'node:crypto';
import { closeSync, openSync, read, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import type { Content } from '../../../platform/api/content.js';
import { HostError } from '../../../platform/api/probe.js';
import { formatBytes, LIMITS } from '../../../input/limits.js';

const CHUNK_BYTES = 256 * 1024;
const readAt = promisify(read);
const unused = new FinalizationRegistry(closeSync);

/**
 * A temporary file that keeps large contents out of memory. It is unlinked as soon as it is open, so nothing
 * is left behind however the run ends.
 */
export class Spool {
  readonly descriptor: number;
  private size = 0;

  constructor() {
    const path = join(tmpdir(), `tssh-${randomBytes(8).toString('hex')}`);
    this.descriptor = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    unused.register(this, this.descriptor, this);
  }

  /**
   * Closes the file early. Without this, it is closed when the spool and its contents are garbage collected.
   */
  close(): void {
    unused.unregister(this);
    closeSync(this.descriptor);
  }

  /** Appends `chunks` and returns them as `Content`. Calls must not overlap. */
  async add(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<Content> {
    const start = this.size;
    const hash = createHash('sha256');
    for await (const chunk of chunks) {
      this.size += chunk.length;
      if (this.size > LIMITS.spoolBytes)
        throw new HostError(`it is larger than ${formatBytes(LIMITS.spoolBytes)}`);
      hash.update(chunk);
      writeFileSync(this.descriptor, chunk);
    }
    const [end, sha256] = [this.size, hash.digest('hex')];
    return {
      size: end - start,
      sha256: () => Promise.resolve(sha256),
      bytes: () => buffer(this.between(start, end)),
      chunks: () => this.between(start, end),
    };
  }

  private async *between(start: number, end: number): AsyncGenerator<Uint8Array> {
    for (let at = start; at < end; at += CHUNK_BYTES) {
      const chunk = Buffer.alloc(Math.min(CHUNK_BYTES, end - at));
      await readAt(this.descriptor, chunk, 0, chunk.length, at);
      yield chunk;
    }
  }
}
