import { isUtf8 } from 'node:buffer';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Content } from '../../platform/content.js';
import type { Located } from '../../platform/files.js';
import type { Host } from '../../platform/host.js';
import { LIMITS } from '../../source/limits.js';

/** Bounds the time that a diff takes, which grows with the square of this. */
const MOST_EDITED_LINES = 2000;

/** A unified diff from what the host has to `content`, or one line where that would not help. */
export async function diffAgainstHost(
  host: Host,
  { path, entry }: Located,
  content: Content,
): Promise<string> {
  const sizes = `${entry ? `${entry.size} bytes` : 'absent'} -> ${content.size} bytes`;
  if (Math.max(entry?.size ?? 0, content.size) > LIMITS.diffBytes) return `Too large to show (${sizes})`;
  const [before, after] = await Promise.all([entry && host.read(path), content.bytes()]);
  if (!isText(after) || (before && !isText(before))) return `Binary file (${sizes})`;
  const patch = createTwoFilesPatch(
    before ? path : '/dev/null',
    path,
    textOf(before),
    textOf(after),
    undefined,
    undefined,
    {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
      ...(before && { maxEditLength: MOST_EDITED_LINES }),
    },
  ) as string | undefined;
  return patch ?? `Too many lines differ to show (${sizes})`;
}

const isText = (bytes: Uint8Array): boolean => !bytes.includes(0) && isUtf8(bytes);
const textOf = (bytes: Uint8Array | null): string => (bytes ? Buffer.from(bytes).toString() : '');
