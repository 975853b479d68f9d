import { formatMode, type FileEntry } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import type { Attributes } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { accountName } from '../../api/arguments.js';
import type { Changes } from '../../api/verdict.js';

export const ownerArguments = {
  user: accountName.optional().describe('Its owner, by name or number.'),
  group: accountName.optional().describe('Its group, by name or number.'),
};

/** A file's owner, group and mode as the step gives them. Names are not yet resolved to ids. */
export interface DesiredAttributes {
  readonly user?: string;
  readonly group?: string;
  readonly mode?: number;
}

const isNumber = (name: string): boolean => /^\d+$/.test(name);

/** Resolves the user and group to ids on the host. A numeric id is used as it is, and needs no account. */
export async function resolveAttributes(
  host: Host,
  { user, group, mode }: DesiredAttributes,
): Promise<Attributes> {
  if (user === undefined && group === undefined) return { mode, uid: undefined, gid: undefined };
  const idOf = async (kind: 'user' | 'group', name: string | undefined): Promise<number | undefined> => {
    if (name === undefined) return undefined;
    if (isNumber(name)) return Number(name);
    const id = kind === 'user' ? (await host.user(name))?.uid : (await host.group(name))?.gid;
    if (id === undefined)
      throw new HostError(`The host has no ${kind} "${name}". Create it in an earlier step.`);
    return id;
  };
  const [uid, gid] = await Promise.all([idOf('user', user), idOf('group', group)]);
  return { mode, uid, gid };
}

/** Returns how `entry` differs from the desired attributes. For a missing entry, every given one differs. */
export async function attributeChanges(
  host: Host,
  entry: FileEntry | null,
  desired: DesiredAttributes,
  { mode, uid, gid }: Attributes,
): Promise<Changes> {
  const newOwner = uid !== undefined && uid !== entry?.uid;
  const newGroup = gid !== undefined && gid !== entry?.gid;
  const newMode = mode !== undefined && mode !== entry?.mode;
  if (!newOwner && !newGroup && !newMode) return {};
  const [oldUser, oldGroup] = await Promise.all([
    entry && newOwner ? host.user(String(entry.uid)) : null,
    entry && newGroup ? host.group(String(entry.gid)) : null,
  ]);
  return {
    ...(newMode && { mode: { old: entry && formatMode(entry.mode), new: formatMode(mode) } }),
    ...(newOwner && {
      user: { old: entry && (oldUser?.name ?? String(entry.uid)), new: desired.user ?? null },
    }),
    ...(newGroup && {
      group: { old: entry && (oldGroup?.name ?? String(entry.gid)), new: desired.group ?? null },
    }),
  };
}

/**
 * Returns the attributes to set on an existing entry. The mode is always included, as chown clears setuid.
 */
export function differing(entry: FileEntry, { mode, uid, gid }: Attributes): Attributes {
  return {
    mode,
    uid: uid === entry.uid ? undefined : uid,
    gid: gid === entry.gid ? undefined : gid,
  };
}

/** Lists the keys of `changes` for a message: "mode", "mode and user", "contents, mode and user". */
export const changedNames = (changes: Changes): string =>
  Object.keys(changes)
    .filter((key) => key !== 'diff')
    .join(', ')
    .replace(/, (\w+)$/, ' and $1');
