import { createHash } from 'node:crypto';
import { accessSync, constants, createReadStream, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { contentOf, type Content } from '../../platform/api/content.js';

/** A file up to this size is read once, and stays in memory for all hosts. */
const CACHED_BYTES = 256 * 1024;

/**
 * The content of a file on the controller. A large file is hashed once, and streamed from disk each time it is sent.
 * Throws if the file may not be read.
 */
export function fileContent(path: string, size: number): Content {
  if (size <= CACHED_BYTES) return contentOf(readFileSync(path));
  accessSync(path, constants.R_OK);
  const chunks = (): AsyncIterable<Uint8Array> => createReadStream(path, { highWaterMark: CACHED_BYTES });
  let digest: Promise<string> | undefined;
  return { size, chunks, bytes: () => readFile(path), sha256: () => (digest ??= hashOf(chunks())) };
}

async function hashOf(chunks: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}
