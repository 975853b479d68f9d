import type { FileEntry, Located } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import type { FileOperation } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { plainText } from '../../api/arguments.js';
import type { Changes } from '../../api/verdict.js';
import { parentOperations } from './parents.js';
import { removalOf, requireRemovable } from './removal.js';
import { movedAside } from './things.js';

export const backupname = plainText
  .min(1)
  .optional()
  .describe('Move what is in the way here instead: a path, or a name beside it.');

interface ReplaceOptions {
  readonly name: string;
  readonly force: boolean;
  readonly makedirs: boolean;
  readonly backupname?: string;
}

/** Returns the operation that moves `entry` from `path` to `to`, and replaces what the check found there. */
export async function renameOf(
  host: Host,
  path: string,
  entry: FileEntry,
  to: Located,
): Promise<FileOperation> {
  const parent = await host.entryAt(host.paths.dirname(to.missingParents[0] ?? to.path));
  // A move to another file system removes the original. A directory that is only planned has no device yet.
  if (entry.device && parent?.device && parent.device !== entry.device) await requireRemovable(host, path);
  return { kind: 'rename', path, to: to.path, basedOn: to.entry?.type ?? null, identity: entry.identity };
}

/**
 * Returns the operations that free a path for a directory or symlink. What is there is moved to `backupname`,
 * or removed with `force`. Throws if the step sets neither.
 */
export async function moveOrRemove(
  host: Host,
  { path, entry }: Located,
  wanted: 'directory' | 'symlink',
  options: ReplaceOptions,
): Promise<{ operations: FileOperation[]; changes: Changes }> {
  if (!entry) return { operations: [], changes: {} };
  const backupPath = movedAside(options)[0]?.key;
  if (backupPath === undefined) {
    if (!options.force) {
      throw new HostError(
        `${path} exists and is not a ${wanted}. Set "backupname" to move it, or "force: true" to remove it.`,
      );
    }
    // A symlink replaces a file in one atomic rename, so the file need not be removed first.
    const replaced = wanted === 'symlink' && entry.type !== 'directory';
    return {
      operations: replaced ? [] : [await removalOf(host, path, entry)],
      changes: { [entry.type]: { old: path, new: null } },
    };
  }
  const backup = await host.locate(backupPath, { follow: false });
  if (backup.entry)
    throw new HostError(`${backup.path} already exists. Remove it, or choose another "backupname".`);
  return {
    operations: [
      ...parentOperations(backup, options.makedirs, {}),
      await renameOf(host, path, entry, backup),
    ],
    changes: { [entry.type]: { old: path, new: backup.path } },
  };
}
