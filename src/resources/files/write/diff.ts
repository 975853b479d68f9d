import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Content } from '../../../platform/api/content.js';
import type { Located } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import { LIMITS } from '../../../input/limits.js';
import { NO_DIFF } from '../../../secrets/masker.js';
import { decodeFile, ESCAPED_BYTE } from '../edit/encoding.js';

/** Limits the time that a diff takes, which grows with the square of the number of edited lines. */
const MOST_EDITED_LINES = 2000;

/** Returns a unified diff from the host's file to `content`, or one line that says why none is shown. */
export async function diffAgainstHost(
  host: Host,
  { path, entry }: Pick<Located, 'path' | 'entry'>,
  content: Content,
): Promise<string> {
  const sizes = `${entry ? `${entry.size} bytes` : 'absent'} -> ${content.size} bytes`;
  if (Math.max(entry?.size ?? 0, content.size) > LIMITS.diffBytes) return `Too large to show (${sizes})`;
  const [before, after] = await Promise.all([entry && host.read(path), content.bytes()]);
  const [oldText, newText] = [before ? textOf(before) : '', textOf(after)];
  if (oldText === undefined || newText === undefined) return `Binary file (${sizes})`;
  if (host.holdsSecret(oldText) || host.holdsSecret(newText)) return NO_DIFF;
  if (before && oldText === newText) return `The same text in another encoding (${sizes})`;
  const patch = createTwoFilesPatch(
    before ? path : '/dev/null',
    path,
    oldText,
    newText,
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

/**
 * Decodes a file for display, with each byte that is not UTF-8 shown as `\xNN`. Returns undefined for a
 * binary file, which includes one that has both such bytes and control characters.
 */
function textOf(bytes: Uint8Array): string | undefined {
  const text = decodeFile(bytes)?.text;
  const shown = text?.replace(ESCAPED_BYTE, (stray) => `\\x${stray.charCodeAt(0).toString(16).slice(2)}`);
  return shown !== text && /[^\P{Cc}\s]/u.test(text ?? '') ? undefined : shown;
}
