/** What is at a path, as `lstat` sees it. */
export interface FileEntry {
  readonly type: 'file' | 'directory' | 'symlink' | 'special';
  /** Permission bits, setuid, setgid and sticky included. */
  readonly mode: number;
  readonly uid: number;
  readonly gid: number;
  readonly size: number;
  /** The same for all hard links to one file. */
  readonly identity: string;
  /** The same for all directories of one mounted file system. */
  readonly device?: string;
  /** Set by a listing that stops at mounts. */
  readonly isMountPoint?: true;
  readonly links: number;
  /** Where a symlink points. */
  readonly target?: string;
  /** Set for a directory that this login may not enter. */
  readonly closed?: true;
}

/** A path whose symlinks have been resolved. Operations take only such paths. */
export interface Located {
  readonly path: string;
  readonly entry: FileEntry | null;
  /** The directories above it that don't exist, outermost first. */
  readonly missingParents: readonly string[];
  /** The parent path at which something other than a directory was found, if any. */
  readonly blockedBy?: string;
}

/** In seconds since 1970. An absent time means now. */
export interface FileTimes {
  readonly atime?: number;
  readonly mtime?: number;
}

export const formatMode = (mode: number): string => mode.toString(8).padStart(4, '0');

/** How much of a file the `head` probe reads. Most configuration files are smaller. */
export const HEAD_BYTES = 32 * 1024;

export type Newline = '\n' | '\r\n';

/** How many bytes of a large file one query reads. */
export const PIECE_BYTES = 8 * 2 ** 20;
