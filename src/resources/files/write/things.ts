// The things of the functions that make files, directories and links. See api/things.ts.
import { posix, win32 } from 'node:path';
import { presentThing, usedPath, type Thing } from '../../api/things.js';
import type { DesiredAttributes } from './attributes.js';
import { backupsBeside } from './backup.js';

/** The path functions for the platform that an absolute path is written for. */
export const pathsFor = (path: string): typeof posix => (path.startsWith('/') ? posix : win32);

/** Only the host can tell whether a name and a number are one account, so they are different properties. */
const accountWant = (byName: string, byNumber: string, account: string | undefined): Thing['wants'] =>
  account === undefined ? undefined : { [/^\d+$/.test(account) ? byNumber : byName]: account };

export const attributeWants = ({ mode, user, group }: DesiredAttributes): Thing['wants'] => ({
  mode,
  ...accountWant('user', 'uid', user),
  ...accountWant('group', 'gid', group),
});

/** A path that the step makes. Its removal takes a directory with all that is in it. */
export const ownedPath = (name: string, wants: Thing['wants']): Thing =>
  presentThing('path', name, { function: 'file.absent', args: { name } }, wants);

/** The things of a step that writes one whole file. `content` is undefined if any content will do. */
export function wholeFileThings(
  args: DesiredAttributes & { name: string; backup?: string; create?: boolean },
  content: Thing['wants'],
): Thing[] {
  const wants = { ...content, ...attributeWants(args) };
  const file =
    args.create === false
      ? { ...usedPath(args.name), wants }
      : ownedPath(args.name, { type: 'file', ...wants });
  return [file, ...backupsBeside(args)];
}

/** The place to which `backupname` moves what is in the step's way. */
export const movedAside = ({ name, backupname }: { name: string; backupname?: string }): Thing[] =>
  backupname === undefined
    ? []
    : [usedPath(pathsFor(name).resolve(pathsFor(name).dirname(name), backupname))];
