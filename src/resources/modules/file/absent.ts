import { z } from 'zod';
import { defineState } from '../../api/state.js';
import { absentThing } from '../../api/things.js';
import { change, right } from '../../api/verdict.js';
import { removablePath, removalOf } from '../../files/write/removal.js';

export const fileAbsent = defineState({
  name: 'file.absent',
  summary:
    'Nothing has this name. A directory goes with all that is in it; of a symlink, only the link goes.',
  example: '/etc/nginx/sites-enabled/default: file.absent\n',
  platforms: ['posix', 'windows'],
  effects: 'files',
  schema: z.strictObject({ name: removablePath.describe('The path. It is a name, never a pattern.') }),
  owns: ({ name }) => [absentThing('path', name)],
  async check({ name }, host) {
    const { entry, path } = await host.locate(name, { follow: false });
    if (!entry) return right('it does not exist');
    const what = entry.type === 'special' ? 'file' : entry.type;
    return change({
      todo: `remove the ${what}`,
      done: `removed the ${what}`,
      changes: { [what]: { old: path, new: null } },
      operations: [await removalOf(host, path, entry)],
    });
  },
});
