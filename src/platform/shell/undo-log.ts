import { LIMITS } from '../../input/limits.js';
import {
  readRecord,
  expectedStateSchema,
  type UndoEntry,
  type UndoLog,
  type ExpectedState,
} from '../session/state-folder.js';
import { sha256Of } from '../api/content.js';
import { pathsOf, type FileOperation, type MissingBackup } from '../api/operation.js';
import type { OperationContext } from '../session/request.js';
import { HostError } from '../api/probe.js';
import { expectedStatesOf } from './expected-state.js';
import { readRawMode } from './raw-mode.js';

// An undo log has a line "NAME RAW-MODE UID GID HOW JSON" for each path of each operation. The JSON is the
// expected state. From format 2 on, it begins with three more fields:
//   found   "RAW-MODE UID GID HOW SIZE:HASH". The host repeats those words, so that damage to either copy shows.
//   format  2, or 3 if the entry has `place`
//   check   a hash of NAME and the rest of the JSON
// A file that was written in a group has its backup in the group's folder, and the field `place` gives that path.
// A reader of format 2 would look under NAME, and report that the backup is gone.
// The host ends a line that it could not write whole with the word "cut".
const FORMAT = 3;
const LINE = /^(\w+) (([\da-fA-F]+) (\d+) (\d+) (absent|kept|attributes|lost)) (\{.*)$/s;
const CHECKED = /^\{"found":"([^"]*) (\d*):([\da-f]{64})?","format":(\d+),"check":"(\w+)",(.*)$/s;
const NO_BACKUP = /^no-backup \d+(b?)_\w+ ([\da-fA-F]+) (\d*) (1?)$/;

/** The folder, relative to the state folder, with a job's undo log and backups for one inventory name. */
export const undoFolder = (job: string, host: string): string => `undo/${job}.${sha256Of(host).slice(0, 8)}`;

/** The folder, in the undo folder, with the backups of the group of writes that begins with this id. */
export const groupBackupFolder = (id: number, tag: string): string => `${id}_${tag}.group`;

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
  if (context.skipsBackups && !context.revertTimer) return [];
  // A service manager's reload has no job, and is left out: restoring the file calls for it again.
  const owes = (context.pendingReactions ?? [])
    .filter(({ key, job }) => job !== undefined || key.startsWith('changed.'))
    .map(({ key, step = '', sls }) => ({ key, step, sls }));
  const elsewhere = (context.reactionsElsewhere ?? []).flatMap(({ step }) => step ?? []);
  return (await expectedStatesOf(operation, owes)).map((expected, index) => ({
    // The tag keeps names unique: a delegated step opens a second session on its host, with the same undo
    // folder.
    copy: `${id}${'b'.repeat(index)}_${tag}`,
    wanted: ['same', 'directory'].includes(expected.type) ? 'attributes' : 'all',
    expected: elsewhere.length > 0 ? { ...expected, watchedElsewhere: elsewhere } : expected,
  }));
}

const checkOf = (name: string, rest: string): string => sha256Of(`${name} ${rest}`).slice(0, 8);

/** The JSON of an undo entry, without the field `found`, which the host adds. */
export function undoRecord(name: string, expected: ExpectedState): string {
  const rest = JSON.stringify(expected).slice(1);
  const format = expected.place === undefined ? 2 : FORMAT;
  return `{"format":${format},"check":"${checkOf(name, rest)}",${rest}`;
}

/** Splits the fields "no-backup NAME RAW-MODE SIZE NOT-LOGGED" from the other fields of an operation's part. */
export function takeMissingBackups(
  operation: FileOperation,
  all: readonly Buffer[],
): { readonly missingBackups: MissingBackup[]; readonly fields: Buffer[] } {
  const matches = all.map((field) => NO_BACKUP.exec(field.toString()));
  const missingBackups = matches.flatMap((match): MissingBackup[] => {
    if (!match) return [];
    const [, isDestination, raw = '', size, notLogged] = match;
    const path = pathsOf(operation)[isDestination ? 1 : 0] ?? operation.path;
    if (notLogged) return [{ path, why: 'not-logged' }];
    // A rollback moves a directory back, and needs no backup for that.
    if (operation.kind === 'rename' && !isDestination && readRawMode(raw).type === 'directory') return [];
    return [{ path, why: Number(size) > LIMITS.hostFileBytes ? 'too-large' : 'not-copied' }];
  });
  return { missingBackups, fields: all.filter((_, index) => !matches[index]) };
}

/**
 * Parses what a host sent of the undo folder `folder`: the log, and then "NAME HASH" for each backup that is not a
 * regular file. Returns null if it sent nothing, and throws a HostError if a line is damaged.
 */
export function readUndoLog([log, ...trees]: readonly Buffer[], folder: string): UndoLog | null {
  if (!log) return null;
  const treeHashes = new Map(trees.map((field) => field.toString().split(/\s/, 2) as [string, string]));
  const lines = log.toString().split('\n');
  const entries: UndoEntry[] = [];
  const byName = new Map<string, UndoEntry>();
  let isCut = log.length === 0;
  for (const [index, line] of lines.entries()) {
    const isLast = index === lines.length - 1;
    const [name = ''] = line.split(' ', 1);
    const read = readLine(line, folder);
    if (read) {
      const source = read.after.type === 'moved' ? byName.get(name.replace('b_', '_')) : undefined;
      const entry = { ...read, source, treeHash: treeHashes.get(name) };
      entries.push(entry);
      byName.set(name, entry);
    } else if (isLast || line.endsWith(' cut')) {
      isCut ||= line !== '';
    } else {
      throw new HostError(`${folder}/log is damaged at line ${index + 1}. The backups are beside it.`);
    }
  }
  return { entries, isCut };
}

/** Returns undefined if the line is damaged. */
function readLine(line: string, folder: string): UndoEntry | undefined {
  const [, name = '', found, raw = '', uid, gid, how, record = ''] = LINE.exec(line) ?? [];
  const [, repeated, size, sha256, format = '1', check, rest = ''] = CHECKED.exec(record) ?? [];
  if (Number(format) > FORMAT)
    throw new HostError(`${folder}/log has format ${format}. Upgrade tssh to read it.`);
  const after = readRecord(expectedStateSchema, record);
  const isFirstFormat = record.startsWith('{"path":');
  if (!after || !(isFirstFormat || (repeated === found && check === checkOf(name, rest)))) return undefined;
  return {
    after,
    before: how === 'absent' ? null : { ...readRawMode(raw), uid: Number(uid), gid: Number(gid) },
    ...(how === 'kept' && { copy: `${folder}/${after.place ?? name}` }),
    ...(sha256 && { size: Number(size), sha256 }),
    marker: `${folder}/${name}.restored`,
  };
}
