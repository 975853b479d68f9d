import { z } from 'zod';
import { hostPath } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { usedPath } from '../../api/things.js';
import { cannot, change, right } from '../../api/verdict.js';
import { makedirs, parentOperations } from '../../files/write/parents.js';
import { pathFrom } from '../../files/tree/item.js';

export const fileRename = defineState({
  name: 'file.rename',
  summary: 'What has one name on the host, if anything does, gets another.',
  example: '/etc/app/app.conf.orig:\n  file.rename:\n    - source: /etc/app/app.conf.dist\n',
  platforms: ['posix', 'windows'],
  effects: 'files',
  schema: z.strictObject({
    name: hostPath.describe('The new name.'),
    source: hostPath.describe('The old name. A symlink is moved, not its target.'),
    force: z
      .boolean()
      .default(false)
      .describe('Replace a file that has the new name. Otherwise nothing is moved.'),
    makedirs,
  }),
  owns: ({ name }) => [usedPath(name)],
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
    return change({
      todo: `move ${args.source} here`,
      done: `moved ${args.source} here`,
      changes: { name: { old: from.path, new: to.path } },
      operations: [
        ...parentOperations(to, args.makedirs, {}),
        ...(to.entry ? [{ kind: 'remove', path: to.path } as const] : []),
        { kind: 'rename', path: from.path, to: to.path },
      ],
    });
  },
});
