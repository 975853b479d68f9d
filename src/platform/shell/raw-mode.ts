import type { FileEntry } from '../api/files.js';

/** The file type bits of `st_mode`. */
const TYPES: Readonly<Record<number, FileEntry['type']>> = {
  0o10: 'file',
  0o04: 'directory',
  0o12: 'symlink',
};

/** Splits an `st_mode` in hex, as `stat` prints it and the undo log stores it, into type and permission bits. */
export function readRawMode(hex: string): Pick<FileEntry, 'type' | 'mode'> {
  const raw = parseInt(hex, 16);
  return { type: TYPES[raw >> 12] ?? 'special', mode: raw & 0o7777 };
}
