import { z } from 'zod';
import { absolutePath, octalMode } from '../arguments.js';
import { defineState } from '../state.js';
import { cannot, change, right } from '../verdict.js';
import { attributeChanges, differing, listed, ownerArguments, resolveAttributes } from './attributes.js';
import { makedirs, parentOperations } from './parents.js';

export const fileDirectory = defineState({
  name: 'file.directory',
  summary: 'A directory exists, with this mode and owner.',
  example:
    '/srv/app/releases:\n  file.directory:\n    - user: deploy\n    - mode: 750\n    - makedirs: true\n',
  platforms: ['posix'],
  schema: z.strictObject({
    name: absolutePath.describe('The directory. If it is a symlink, its target is managed.'),
    mode: octalMode.optional().describe('Its permissions.'),
    dir_mode: octalMode.optional().describe('Another name for `mode`.'),
    ...ownerArguments,
    makedirs,
  }),
  prepare: (args) => ({ ...args, mode: args.dir_mode ?? args.mode }),
  async check(args, host) {
    const [found, attributes] = await Promise.all([
      host.locate(args.name, { follow: true }),
      resolveAttributes(host, args),
    ]);
    const { entry, path } = found;
    if (entry && entry.type !== 'directory') {
      return cannot(`${path} exists and is not a directory. Remove it first, with file.absent.`);
    }
    const changes = await attributeChanges(host, entry, args, attributes);
    if (!entry) {
      return change({
        todo: 'create the directory',
        done: 'created the directory',
        changes: { directory: { old: null, new: path }, ...changes },
        operations: [
          ...parentOperations(found, args.makedirs, attributes),
          { kind: 'make-directory', path, ...attributes },
        ],
      });
    }
    if (listed(changes) === '') return right('the directory exists');
    const operations = [{ kind: 'set-attributes', path, ...differing(entry, attributes) } as const];
    return change({ todo: `set ${listed(changes)}`, done: `set ${listed(changes)}`, changes, operations });
  },
});
