import { z } from 'zod';
import { contentOf } from '../../../platform/api/content.js';
import { hostPath } from '../../api/arguments.js';
import { defineState } from '../../api/state.js';
import { ownedPath } from '../../files/write/things.js';
import { change, failed, failureOf, succeeded, type Changes } from '../../api/verdict.js';
import { makedirs, parentOperations } from '../../files/write/parents.js';

const seconds = z.int().min(0).optional();

export const fileTouch = defineState({
  name: 'file.touch',
  summary:
    'Sets the times of a file, which it creates if need be. It is a change on every run unless a guard stops it.',
  example: '/var/lib/app/ready:\n  file.touch:\n    - creates: /var/lib/app/ready\n',
  platforms: ['posix', 'windows'],
  effects: 'files-and-commands',
  schema: z.strictObject({
    name: hostPath.describe('The file.'),
    atime: seconds.describe('Its time of access, in seconds since 1970. Without it, now.'),
    mtime: seconds.describe('Its time of modification, likewise.'),
    makedirs,
  }),
  owns: ({ name }) => [ownedPath(name, {})],
  async check({ name, atime, mtime, makedirs: allowed }, host) {
    const found = await host.locate(name, { follow: true });
    const changes: Changes = found.entry ? { touched: found.path } : { file: { old: null, new: found.path } };
    const done = found.entry ? 'touched the file' : 'created the file';
    // Create the file with a `write` rather than the touch command, so that rollback and the revert timer can
    // remove it again.
    const mode = 0o666 & ~host.identity.umask;
    const creation = {
      kind: 'write',
      path: found.path,
      content: contentOf(''),
      mode,
      basedOn: null,
    } as const;
    return change({
      todo: found.entry ? 'touch the file' : 'create the file',
      done,
      changes,
      operations: [
        ...parentOperations(found, allowed, {}),
        ...(found.entry ? [] : [creation]),
        ...host.touching(found.path, { atime, mtime }),
      ],
      // A rollback removes a new file, and with it the times that the command set.
      transient: !found.entry,
      after(_, results) {
        const failure = failureOf(results);
        return Promise.resolve(
          failure === undefined ? succeeded(done, changes) : failed(`Could not touch it: ${failure}`),
        );
      },
    });
  },
});
