import { createHash } from 'node:crypto';
import type { FileEntry } from '../api/files.js';
import {
  readRecord,
  expectedStateSchema,
  type UndoEntry,
  type ExpectedState,
} from '../session/state-folder.js';
import type { FileOperation } from '../api/operation.js';
import type { OperationContext } from '../session/request.js';
import { HostError } from '../api/probe.js';
import { tracesOf } from './expected-state.js';

const TYPES: Readonly<Record<number, FileEntry['type']>> = {
  0o10: 'file',
  0o4: 'directory',
  0o12: 'symlink',
};

/** Below the state folder: what a job replaced under one inventory name. */
export const undoFolder = (job: string, host: string): string =>
  `undo/${job}.${createHash('sha256').update(host).digest('hex').slice(0, 8)}`;

export interface Keeping {
  /** The copy's name in the job's folder. */
  readonly copy: string;
  readonly wanted: 'attributes' | 'all';
  readonly trace: ExpectedState;
}

/** What a host is to keep before it carries out the operation with this id. */
export async function keepingOf(
  operation: FileOperation,
  { id, tag }: { readonly id: number; readonly tag: string },
  intent: OperationContext,
): Promise<Keeping[]> {
  const owes = (intent.pendingReactions ?? []).map(({ key, step = '' }) => ({ key, step }));
  return (await tracesOf(operation, owes)).map((trace, index) => ({
    // A step that is delegated to a host of the run has another session there, and the same folder.
    copy: `${id}${'b'.repeat(index)}_${tag}`,
    wanted: ['same', 'directory'].includes(trace.type) ? 'attributes' : 'all',
    trace,
  }));
}

/** Reads the log in `folder`, which has a line for each path that an operation was to change. */
export function readKept(log: string, folder: string): UndoEntry[] {
  // What follows the last line end is empty, or was cut off before its operation began.
  return log
    .split('\n')
    .slice(0, -1)
    .map((line, index) => {
      const [, id = '', raw = '', uid, gid, how, record] =
        /^(\w+) ([\da-fA-F]+) (\d+) (\d+) (absent|kept|attributes|lost) (.*)$/s.exec(line) ?? [];
      const after = readRecord(expectedStateSchema, record);
      if (!after)
        throw new HostError(`${folder}/log is damaged at line ${index + 1}. The copies are beside it.`);
      const mode = parseInt(raw, 16);
      const before = {
        type: TYPES[mode >> 12] ?? 'special',
        mode: mode & 0o7777,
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
