import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { defineState } from '../../api/state.js';
import { absentThing } from '../../api/things.js';
import { change, right, type Verdict } from '../../api/verdict.js';
import { removablePath, removalOf } from '../../files/write/removal.js';
import { loginNeeds } from './login-access.js';

async function check(name: string, host: Host, onlyIfEmpty: boolean): Promise<Verdict> {
  const { entry, path } = await host.locate(name, { follow: false });
  if (!entry) return right('it does not exist');
  const what = entry.type === 'special' ? 'file' : entry.type;
  const removal = await removalOf(host, path, entry);
  return change({
    todo: `remove the ${what}`,
    done: `removed the ${what}`,
    changes: { [what]: { old: path, new: null } },
    operations: [
      onlyIfEmpty && what === 'directory' ? { kind: 'remove', path, basedOn: what, onlyIfEmpty } : removal,
    ],
  });
}

export const fileAbsent = defineState({
  name: 'file.absent',
  summary:
    'Nothing has this name. A directory goes with all that is in it; of a symlink, only the link goes.',
  example: '/etc/nginx/sites-enabled/default: file.absent\n',
  platforms: ['posix', 'windows'],
  effects: 'files',
  schema: z.strictObject({ name: removablePath.describe('The path. It is a name, never a pattern.') }),
  owns: ({ name }) => [absentThing('path', name)],
  pruning: {
    takes: [],
    async keeps({ name }, host) {
      const { entry, path } = await host.locate(name, { follow: false });
      const read = async (): Promise<string> =>
        new TextDecoder().decode((await host.read(path)) ?? undefined);
      if (entry?.type === 'file') return loginNeeds(path, read, host);
      if (entry?.type !== 'directory') return undefined;
      if ((await host.mounts(path)).length > 0) return 'something is mounted there';
      return (await host.below(path)).size > 0 ? 'it is not empty' : undefined;
    },
    check: ({ name }, host) => check(name, host, true),
  },
  check: ({ name }, host) => check(name, host, false),
});
