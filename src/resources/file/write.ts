import type { Content } from '../../platform/content.js';
import type { Located } from '../../platform/files.js';
import type { Host } from '../../platform/host.js';
import type { Attributes, WriteFile } from '../../platform/operation.js';
import type { Changes } from '../verdict.js';
import { diffAgainstHost } from './diff.js';

const SET_ID_BITS = 0o6000;

/** Gives a file new content, and keeps whatever `wanted` does not mention. */
export function writeOperation(
  host: Host,
  { path, entry }: Located,
  content: Content,
  wanted: Attributes,
): WriteFile {
  if (!entry)
    return { kind: 'write', path, content, ...wanted, mode: wanted.mode ?? 0o666 & ~host.identity.umask };
  const { uid = entry.uid, gid = entry.gid } = wanted;
  // As chown would: a program must not come to run as its new owner unasked.
  const keptMode = uid === entry.uid && gid === entry.gid ? entry.mode : entry.mode & ~SET_ID_BITS;
  return { kind: 'write', path, content, uid, gid, mode: wanted.mode ?? keptMode, inPlace: entry.links > 1 };
}

/** Sizes and not hashes, from which a short secret could be guessed. */
export async function contentChanges(
  host: Host,
  located: Located,
  content: Content,
  shown: boolean,
): Promise<Changes> {
  return {
    contents: { old: located.entry && `${located.entry.size} bytes`, new: `${content.size} bytes` },
    ...(shown && host.wantsDiff && { diff: await diffAgainstHost(host, located, content) }),
  };
}
