// What a rollback finds at a path and in a backup, and how those compare with the undo log.
import type { FileEntry } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import type { ExpectedState, UndoEntry } from '../../../platform/session/state-folder.js';

export type Before = NonNullable<UndoEntry['before']>;

export interface Found {
  readonly path: string;
  readonly entry: FileEntry | null;
  readonly sha256: string | null;
}

export async function look(host: Host, path: string): Promise<Found> {
  const { entry, path: real } = await host.locate(path, { follow: false });
  return { path: real, entry, sha256: entry?.type === 'file' ? (await host.hash(path)).sha256 : null };
}

/** Returns an entry's backup once it is verified, or else a sentence that says why it cannot be used. */
export async function verifiedBackup(host: Host, logged: UndoEntry): Promise<Found | string> {
  const { copy, before, size, sha256, treeHash } = logged;
  if (copy === undefined)
    return 'The host has no copy of what was there: it was too large to keep, or the disk was full.';
  const found = await look(host, copy);
  const { entry } = found;
  if (!entry) return `The host has no copy of what was there: its backup ${copy} is gone.`;
  const isFile = entry.type === 'file';
  const hasOtherSize = isFile && size !== undefined && size !== entry.size;
  const isWhole = sha256 === undefined ? !hasOtherSize : sha256 === (isFile ? found.sha256 : treeHash);
  if (isWhole && entry.type === before?.type) return found;
  const how = hasOtherSize ? `it has ${entry.size} bytes instead of ${size}` : 'it is not what was saved';
  return `Its backup ${copy} is damaged: ${how}. The path was left alone.`;
}

export const isSameContent = (one: Found, other: Found): boolean =>
  one.entry?.type !== 'directory' &&
  one.entry?.type === other.entry?.type &&
  one.sha256 === other.sha256 &&
  one.entry?.target === other.entry?.target;

export const hasAttributes = (
  entry: FileEntry,
  wanted: Partial<Pick<FileEntry, 'mode' | 'uid' | 'gid'>>,
): boolean => (['mode', 'uid', 'gid'] as const).every((key) => (wanted[key] ?? entry[key]) === entry[key]);

/**
 * Whether the path is as one of the job's operations left it. Any may be the last that worked, since the next may
 * have failed. `moved` is the backup of what the job moved to the path.
 */
export function isAsTheJobLeftIt(now: Found, history: readonly UndoEntry[], moved?: Found): boolean {
  let state: ExpectedState | undefined;
  return history.some(({ after }) => {
    const { mode = state?.mode, uid = state?.uid, gid = state?.gid } = after;
    state = after.type === 'same' && state ? { ...state, mode, uid, gid } : after;
    return matches(now, state, moved);
  });
}

function matches(now: Found, expected: ExpectedState, moved: Found | undefined): boolean {
  const { entry, sha256 } = now;
  if (!entry || expected.type === 'absent') return !entry && expected.type === 'absent';
  if (expected.type === 'moved') return !!moved && isSameContent(now, moved);
  const isSame =
    entry.type === expected.type && sha256 === (expected.sha256 ?? null) && entry.target === expected.target;
  return (expected.type === 'same' || isSame) && hasAttributes(entry, expected);
}
