// The things of the functions that make files, directories and links. See api/things.ts.
import { posix, win32 } from 'node:path';
import { presentThing, usedPath, type Thing, type Want } from '../../api/things.js';
import type { DesiredAttributes } from './attributes.js';
import { backupsBeside } from './backup.js';

/** The path functions for the platform that an absolute path is written for. */
export const pathsFor = (path: string): typeof posix => (path.startsWith('/') ? posix : win32);

export const isId = (account: string | undefined): boolean => account !== undefined && /^\d+$/.test(account);

/** Only the host can tell whether a name and a number are one account, so they are different properties. */
export const attributeWants = ({
  mode,
  user,
  group,
}: DesiredAttributes): Record<string, Want | undefined> => ({
  mode,
  user: isId(user) ? undefined : user,
  uid: isId(user) ? user : undefined,
  group: isId(group) ? undefined : group,
  gid: isId(group) ? group : undefined,
});

/** A path that the step makes. Its removal takes a directory with all that is in it. */
export const ownedPath = (name: string, wants: Thing['wants']): Thing =>
  presentThing('path', name, { function: 'file.absent', args: { name } }, wants);

/** The things of a step that writes one whole file. `content` is undefined if any content will do. */
export function wholeFileThings(
  args: DesiredAttributes & { name: string; backup?: string; create?: boolean },
  content: Thing['wants'],
): Thing[] {
  // This runs for each file of each host, where spreading objects is several times slower.
  const wants = Object.assign(
    { type: args.create === false ? undefined : 'file' },
    content,
    attributeWants(args),
  );
  const file = args.create === false ? { kind: 'path', key: args.name, wants } : ownedPath(args.name, wants);
  return [file, ...backupsBeside(args)];
}

/** The place to which `backupname` moves what is in the step's way. */
export const movedAside = ({ name, backupname }: { name: string; backupname?: string }): Thing[] =>
  backupname === undefined
    ? []
    : [usedPath(pathsFor(name).resolve(pathsFor(name).dirname(name), backupname))];
