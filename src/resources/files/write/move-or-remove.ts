import type { Located } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import type { FileOperation } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { plainText } from '../../api/arguments.js';
import type { Changes } from '../../api/verdict.js';
import { parentOperations } from './parents.js';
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
      operations: replaced ? [] : [{ kind: 'remove', path }],
      changes: { [entry.type]: { old: path, new: null } },
    };
  }
  const backup = await host.locate(backupPath, { follow: false });
  if (backup.entry)
    throw new HostError(`${backup.path} already exists. Remove it, or choose another "backupname".`);
  return {
    operations: [
      ...parentOperations(backup, options.makedirs, {}),
      { kind: 'rename', path, to: backup.path },
    ],
    changes: { [entry.type]: { old: path, new: backup.path } },
  };
}
