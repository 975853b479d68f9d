/** What a path holds, without following a link. */
export interface FileEntry {
  readonly type: 'file' | 'directory' | 'symlink' | 'special';
  /** Permission bits, setuid, setgid and sticky included. */
  readonly mode: number;
  readonly uid: number;
  readonly gid: number;
  readonly size: number;
  /** Equal for every name of one file. */
  readonly identity: string;
  /** Equal for the directories of one mounted file system. */
  readonly device?: string;
  readonly links: number;
  /** Where a symlink points. */
  readonly target?: string;
  /** A directory that this login may not look into. */
  readonly closed?: true;
}

/** A path with the links on its way resolved. Operations take only such paths. */
export interface Located {
  readonly path: string;
  readonly entry: FileEntry | null;
  /** The directories above it that don't exist, outermost first. */
  readonly missingParents: readonly string[];
  /** Set when something that is no directory stands where one of those should be. */
  readonly blockedBy?: string;
}

/** In seconds since 1970. What is absent is now. */
export interface FileTimes {
  readonly atime?: number;
  readonly mtime?: number;
}

export const formatMode = (mode: number): string => mode.toString(8).padStart(4, '0');

export type Newline = '\n' | '\r\n';

/** How much of a large file one question brings. */
export const PIECE_BYTES = 8 * 2 ** 20;
