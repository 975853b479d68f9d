import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from 'diff';
import type { Content } from '../../../platform/api/content.js';
import type { Located } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import { LIMITS } from '../../../input/limits.js';
import { decodeFile, ESCAPED_BYTE } from '../edit/encoding.js';
import { hasReadOtherHost } from '../source/other-host.js';
import { maskPatch } from './masked-diff.js';

/** Limits the time that a diff takes, which grows with the square of the number of edited lines. */
const MOST_EDITED_LINES = 2000;

/**
 * Returns a unified diff from the host's file to `content`, or one line that says why none is shown. If `content` is an
 * edit of the host's file, `written` must be the text that the step supplies: the rest may hold unknown secrets.
 */
export async function diffAgainstHost(
  host: Host,
  { path, entry }: Pick<Located, 'path' | 'entry'>,
  content: Content,
  written?: string,
): Promise<string> {
  const sizes = `${entry ? `${entry.size} bytes` : 'absent'} -> ${content.size} bytes`;
  if (hasReadOtherHost(host)) return `Not shown, because a file of another host may be secret (${sizes})`;
  if (!host.showsSecrets && host.isSecretFile(path))
    return `Not shown, because a step reads it as a secret (${sizes})`;
  if (Math.max(entry?.size ?? 0, content.size) > LIMITS.diffBytes) return `Too large to show (${sizes})`;
  const [before, after] = await Promise.all([entry && host.read(path), content.bytes()]);
  const [oldText, newText] = [before ? textOf(before) : '', textOf(after)];
  if (oldText === undefined || newText === undefined) return `Binary file (${sizes})`;
  if (before && oldText === newText) return `The same text in another encoding (${sizes})`;
  const hides =
    !host.showsSecrets && [oldText, newText, written ?? ''].some((text) => host.holdsSecret(text));
  const own = content.hostPath === undefined ? written : '';
  const patch = structuredPatch(before ? path : '/dev/null', path, oldText, newText, undefined, undefined, {
    // The lines around an edit come from the host, and would all be hidden.
    context: hides && own !== undefined ? 0 : 3,
    maxEditLength: before ? MOST_EDITED_LINES : Infinity,
  });
  if (!patch) return `Too many lines differ to show (${sizes})`;
  return formatPatch(hides ? maskPatch(host, patch, [oldText, newText], own) : patch, FILE_HEADERS_ONLY);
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
