import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import type { FileOperation } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { parentOperations } from './parents.js';
import { contentOnHost } from '../source/on-host.js';
import { usedPath, type Thing } from '../../api/things.js';

/** The value of `backup`, taken from Salt, that keeps dated copies in a folder of their own. */
const DATED_COPIES = 'minion';

export const backupArgument = z
  .union([z.boolean(), z.string().regex(/^[^/\\\0]*$/, 'must be an ending such as .bak, with no slash')])
  .transform((backup) => (backup === true ? '.bak' : backup || undefined))
  .optional()
  .describe('Keep the old content beside the file, with this ending. `minion` keeps dated copies elsewhere.');

/** The backup that a step keeps beside its file, for `owns`. */
export const backupsBeside = ({ name, backup }: { name: string; backup?: string }): Thing[] =>
  backup === undefined || backup === DATED_COPIES ? [] : [usedPath(name + backup)];

function datedPath({ paths, identity, facts }: Host, name: string): string {
  const isPosix = paths.sep === '/';
  const home = isPosix && typeof facts.home === 'string' ? facts.home : identity.cwd;
  const folder = isPosix && identity.uid === 0 ? '/var/backups/tssh' : paths.join(home, '.tssh-backups');
  const date = new Date().toISOString().replace(/[-:]/g, '');
  return paths.join(folder, `${name.slice(paths.parse(name).root.length)}.${date}`);
}

/** Returns the operations that copy the file's current content to its backup, within the host. */
export async function backupOperations(host: Host, name: string, backup: string): Promise<FileOperation[]> {
  const [old, content, place] = await Promise.all([
    host.locate(name, { follow: true }),
    contentOnHost(host, name),
    host.locate(backup === DATED_COPIES ? datedPath(host, name) : name + backup, { follow: false }),
  ]);
  if (!old.entry || !content) return [];
  if (place.entry?.type === 'directory') throw new HostError(`The backup ${place.path} is a directory.`);
  const { mode, uid, gid } = old.entry;
  return [
    ...parentOperations(place, true, { mode: 0o700 }),
    // Drop setuid and setgid, so that the old version of a program cannot be run with its owner's rights.
    {
      kind: 'write',
      path: place.path,
      content,
      basedOn: place.entry?.type ?? null,
      mode: mode & 0o777,
      ...(backup === DATED_COPIES && { varies: true }),
      ...(host.identity.uid === 0 && { uid, gid }),
    },
  ];
}
