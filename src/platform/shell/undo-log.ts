import { createHash } from 'node:crypto';
import {
  readRecord,
  expectedStateSchema,
  type UndoEntry,
  type ExpectedState,
} from '../session/state-folder.js';
import type { FileOperation } from '../api/operation.js';
import type { OperationContext } from '../session/request.js';
import { HostError } from '../api/probe.js';
import { expectedStatesOf } from './expected-state.js';
import { readRawMode } from './raw-mode.js';

/** The folder, relative to the state folder, with a job's undo log and backups for one inventory name. */
export const undoFolder = (job: string, host: string): string =>
  `undo/${job}.${createHash('sha256').update(host).digest('hex').slice(0, 8)}`;

export interface Backup {
  /** The backup's file name in the undo folder. */
  readonly copy: string;
  readonly wanted: 'attributes' | 'all';
  readonly expected: ExpectedState;
}

/** The backups that a host must make before it runs the operation with this id. */
export async function backupsOf(
  operation: FileOperation,
  { id, tag }: { readonly id: number; readonly tag: string },
  context: OperationContext,
): Promise<Backup[]> {
  const owes = (context.pendingReactions ?? []).map(({ key, step = '', sls }) => ({ key, step, sls }));
  return (await expectedStatesOf(operation, owes)).map((expected, index) => ({
    // The tag keeps names unique: a delegated step opens a second session on its host, with the same undo
    // folder.
    copy: `${id}${'b'.repeat(index)}_${tag}`,
    wanted: ['same', 'directory'].includes(expected.type) ? 'attributes' : 'all',
    expected,
  }));
}

/**
 * Parses the undo log of `folder`. Each line is "NAME RAW-MODE UID GID HOW JSON", for one path of one
 * operation.
 */
export function readUndoLog(log: string, folder: string): UndoEntry[] {
  // Drop what follows the last newline. It is empty, or a line cut off before its operation began.
  return log
    .split('\n')
    .slice(0, -1)
    .map((line, index) => {
      const [, id = '', raw = '', uid, gid, how, record] =
        /^(\w+) ([\da-fA-F]+) (\d+) (\d+) (absent|kept|attributes|lost) (.*)$/s.exec(line) ?? [];
      const after = readRecord(expectedStateSchema, record);
      if (!after)
        throw new HostError(`${folder}/log is damaged at line ${index + 1}. The backups are beside it.`);
      const before = {
        ...readRawMode(raw),
        uid: Number(uid),
        gid: Number(gid),
      };
      return {
        after,
        before: how === 'absent' ? null : before,
        ...(how === 'kept' && { copy: `${folder}/${id}` }),
      };
    });
}
