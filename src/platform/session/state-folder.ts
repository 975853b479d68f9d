import { z } from 'zod';
import type { FileEntry } from '../api/files.js';

// The records of a state folder, on any platform. They are read back from a host, so each is validated. The
// JSON field names are a stored format, and must not change.

export const STATE_FORMAT = 1;

const words = z.string().max(1000);

/**
 * A reaction that is due. `key` identifies the step, and `sls` is the state that has it. The other fields are absent if
 * the host's disk was full.
 */
export const pendingReactionSchema = z.object({
  step: words,
  job: words,
  boot: words,
  sls: words.optional(),
});

/** The content of a stamp, which tells other hosts of a change: see engine/cross-host/stamps.ts. */
export const stampSchema = z.object({ version: z.literal(1), hosts: z.string().optional() });

/** Stamps are written and deleted at the same moments as pending reactions, so they travel as such. */
export type PendingReaction = Partial<
  z.output<typeof pendingReactionSchema> & z.output<typeof stampSchema>
> & { readonly key: string };

export const isStamp = (key: string): boolean => /^(?:changed|seen)\./.test(key);

/** Where a pending reaction or a stamp is, inside the state folder. */
export const recordPath = (key: string): string => `${isStamp(key) ? 'stamps' : 'owed'}/${key}`;

/**
 * The header of a journal, from which a later run learns what an interrupted command was for. Hosts store these field
 * names, so `guard` and `pays` must stay although the glossary has other words for them.
 */
export const journalHeaderSchema = z.object({
  step: words,
  /** True if the journal belongs to a revert timer and not to a command. */
  guard: z.boolean().optional(),
  /** The pending reaction that is done if the command ends with a `good` code. `job` had left it, if not this one. */
  pays: z
    .object({ key: z.string().regex(/^\w+$/), job: words.optional(), good: z.array(z.number()) })
    .optional(),
});
export type JournalHeader = z.output<typeof journalHeaderSchema>;

export const holdSchema = z.object({ who: words, reason: words, since: words });
/** A `tssh hold`. `until` is in milliseconds since 1970, by the host's clock. */
export type Hold = Partial<z.output<typeof holdSchema>> & { readonly until?: number };

/** The run that has the lock. */
export interface LockOwner {
  readonly job: string;
  readonly who: string;
}

/** A session that never closed, and has nothing running any more. */
export interface StaleSession extends LockOwner {
  readonly session: string;
  /** `ending` is a command's exit status, a revert timer's `confirmed` or `reverted`, or empty if there is none. */
  readonly journals: { readonly header: JournalHeader | undefined; readonly ending: string }[];
}

export interface StateFolderSnapshot {
  readonly pendingReactions: PendingReaction[];
  readonly stamps: PendingReaction[];
  readonly staleSessions: StaleSession[];
  /** The files in `projects/`, by name. engine/prune/record-format.ts reads them. */
  readonly projectFiles: Map<string, Buffer>;
  hold?: Hold;
  /** Set when another run has the lock. */
  lockOwner?: LockOwner;
}

/** Text for a file in `projects/`. */
export interface ProjectText {
  /** The record's file name. Its log has the same, with `.log`. */
  readonly name: string;
  readonly text: string;
}

/** What a file operation would leave at a path. */
export const expectedStateSchema = z.object({
  path: z.string(),
  /** `same`: only the attributes change. `moved`: the path gets whatever was renamed to it. */
  type: z.enum(['file', 'directory', 'symlink', 'absent', 'same', 'moved']),
  sha256: z.string().optional(),
  target: z.string().optional(),
  mode: z.number().optional(),
  uid: z.number().optional(),
  gid: z.number().optional(),
  /** The pending reactions that the change added. Undo logs store this field under this name. */
  owes: z
    .array(z.object({ key: z.string().regex(/^\w[\w.-]*$/), step: words, sls: words.optional() }))
    .default([]),
  /** The steps that watch this change from the host that delegated it. */
  watchedElsewhere: z.array(words).optional(),
  /** Where in the undo folder the backup is, if not under the entry's name. */
  place: z.string().optional(),
});
export type ExpectedState = z.output<typeof expectedStateSchema>;

/** One change that a job made, and what was at the path before. */
export interface UndoEntry {
  readonly after: ExpectedState;
  /** Null if the path did not exist. */
  readonly before: Pick<FileEntry, 'type' | 'mode' | 'uid' | 'gid'> | null;
  /** The path of the backup on the host. Absent if only attributes changed, or no backup could be made. */
  readonly copy?: string;
  /** Of what was at the path. A log of tssh 0.1.0 has neither. */
  readonly size?: number;
  readonly sha256?: string;
  /** For a backup that is not a regular file: its hash as the log was read. */
  readonly treeHash?: string;
  /** For the destination of a rename: the entry of its source, if the log has it. */
  readonly source?: UndoEntry;
  /** The file that a rollback creates once it has put back this entry's directory. */
  readonly marker: string;
}

export interface UndoLog {
  /** In the order of the changes. */
  readonly entries: readonly UndoEntry[];
  /** The log is empty or has an incomplete line, so entries are missing. */
  readonly isCut: boolean;
}

/** Parses one line of JSON. Returns undefined if it is damaged. */
export function readRecord<Schema extends z.ZodType>(
  schema: Schema,
  text = '',
): z.output<Schema> | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}
