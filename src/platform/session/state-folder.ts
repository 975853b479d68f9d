import { z } from 'zod';
import type { FileEntry } from '../api/files.js';

// What a state folder says, on any platform. It is read back from a host, so none of it is trusted.

export const STATE_FORMAT = 1;

const words = z.string().max(1000);

/** A reaction that is owed. `key` names the step: all else is for messages, and may have been lost. */
export const pendingReactionSchema = z.object({ step: words, job: words, boot: words });
export type PendingReaction = Partial<z.output<typeof pendingReactionSchema>> & { readonly key: string };

/** Says, to whoever finds a journal, what it is of. */
export const journalHeaderSchema = z.object({
  step: words,
  /** It is a sentinel's, not a command's. */
  guard: z.boolean().optional(),
  /** The note that is paid if the command ends with one of the `good` codes. */
  pays: z.object({ key: z.string().regex(/^\w+$/), good: z.array(z.number()) }).optional(),
});
export type JournalHeader = z.output<typeof journalHeaderSchema>;

export const holdSchema = z.object({ who: words, reason: words, since: words });
/** `until` is in milliseconds, by the host's clock. */
export type Hold = Partial<z.output<typeof holdSchema>> & { readonly until?: number };

/** The run that has the lock. */
export interface LockOwner {
  readonly job: string;
  readonly who: string;
}

/** A session that never closed, and has nothing running any more. */
export interface StaleSession extends LockOwner {
  readonly session: string;
  /** `ending` is an exit status, a sentinel's verdict, or empty if there is none. */
  readonly journals: { readonly header: JournalHeader | undefined; readonly ending: string }[];
}

export interface StateFolderSnapshot {
  readonly pendingReactions: PendingReaction[];
  readonly staleSessions: StaleSession[];
  hold?: Hold;
  /** Set when another run has the lock. */
  lockOwner?: LockOwner;
}

/** What a file operation would leave at a path. */
export const expectedStateSchema = z.object({
  path: z.string(),
  /** `same`: only its attributes change. `moved`: whatever stood at another path. */
  type: z.enum(['file', 'directory', 'symlink', 'absent', 'same', 'moved']),
  sha256: z.string().optional(),
  target: z.string().optional(),
  mode: z.number().optional(),
  uid: z.number().optional(),
  gid: z.number().optional(),
  /** The notes that the change made owing. */
  owes: z.array(z.object({ key: z.string().regex(/^\w+$/), step: words })).default([]),
});
export type ExpectedState = z.output<typeof expectedStateSchema>;

/** One change that a job made, and what stood there before. */
export interface UndoEntry {
  readonly after: ExpectedState;
  /** Null if nothing stood there. */
  readonly before: Pick<FileEntry, 'type' | 'mode' | 'uid' | 'gid'> | null;
  /** Where the host keeps the old content. Absent if only attributes changed, or it was too large. */
  readonly copy?: string;
}

/** One line of JSON, or nothing if it is damaged. */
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
