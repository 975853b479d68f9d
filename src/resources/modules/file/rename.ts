import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { hostPath } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { absentThing, usedPath } from '../../api/things.js';
import { cannot, change, right } from '../../api/verdict.js';
import { makedirs, parentOperations } from '../../files/write/parents.js';
import { renameOf } from '../../files/write/move-or-remove.js';
import { refuseRoot, removablePath, removalOf, requireRemovable } from '../../files/write/removal.js';
import { pathFrom } from '../../files/tree/item.js';

async function isSameName(host: Host, one: string, other: string): Promise<boolean> {
  const { paths } = host;
  const [first, second] = await Promise.all([one, other].map((path) => host.entryAt(paths.dirname(path))));
  return paths.basename(one) === paths.basename(other) && first?.identity === second?.identity;
}

export const fileRename = defineState({
  name: 'file.rename',
  summary: 'What has one name on the host, if anything does, gets another.',
  example: '/etc/app/app.conf.orig:\n  file.rename:\n    - source: /etc/app/app.conf.dist\n',
  platforms: ['posix', 'windows'],
  effects: 'files',
  schema: z.strictObject({
    name: hostPath.describe('The new name.'),
    source: removablePath.describe('The old name. A symlink is moved, not its target.'),
    force: z
      .boolean()
      .default(false)
      .describe('Replace a file that has the new name. Otherwise nothing is moved.'),
    makedirs,
  }),
  // Without `force`, the source may come back once the new name exists.
  owns: ({ name, source, force }) => [usedPath(name), ...(force ? [absentThing('path', source)] : [])],
  async check(args, host) {
    const [from, to] = await Promise.all([
      host.locate(args.source, { follow: false }),
      host.locate(args.name, { follow: false }),
    ]);
    if (!from.entry) return right(`nothing is left at ${args.source}`);
    if (to.entry && !args.force) return right('it exists, and "force" is not set');
    if (pathFrom(host, from.path, to.path) !== undefined)
      return cannot(`${args.name} is the source, or lies inside it.`);
    if (to.entry?.type === 'directory')
      return cannot(`${args.name} is a directory. Remove it first, with file.absent.`);
    refuseRoot(host, from.path);
    // rename(2) does nothing if both names are of one file, so the new name has to go first.
    const twin = to.entry?.identity === from.entry.identity ? to.entry : undefined;
    if (twin && (await isSameName(host, from.path, to.path)))
      return cannot(`${args.name} is the source, seen through a bind mount.`);
    if (to.entry) await requireRemovable(host, to.path);
    return change({
      todo: `move ${args.source} here`,
      done: `moved ${args.source} here`,
      changes: { name: { old: from.path, new: to.path } },
      operations: [
        ...parentOperations(to, args.makedirs, {}),
        ...(twin ? [await removalOf(host, to.path, twin)] : []),
        await renameOf(host, from.path, from.entry, twin ? { ...to, entry: null } : to),
      ],
    });
  },
});
