import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { defineState } from '../../api/state.js';
import { absentThing } from '../../api/things.js';
import { cannot, change, right, type Verdict } from '../../api/verdict.js';
import { requireRemovableByCommand } from '../../files/write/removal.js';
import { newName } from './arguments.js';

async function check(
  { name, purge, force, keep_group }: Record<'purge' | 'force' | 'keep_group', boolean> & { name: string },
  host: Host,
): Promise<Verdict> {
  const user = await host.user(name);
  if (!user) return right('the host has no such user');
  if (name === 'root') return cannot('tssh does not remove root.');
  if (purge && user.home.startsWith('/')) await requireRemovableByCommand(host, user.home);
  const keptGid = keep_group ? (await host.group(name))?.gid : undefined;
  return change({
    todo: purge ? `remove the user and ${user.home}` : 'remove the user',
    done: purge ? `removed the user and ${user.home}` : 'removed the user',
    changes: { user: { old: name, new: null } },
    operations: await host
      .accounts()
      .operations([{ kind: 'remove-user', name, purge, force, home: user.home, keptGid }]),
  });
}

export const userAbsent = defineState({
  name: 'user.absent',
  summary: 'The host has no such user.',
  example: 'intern:\n  user.absent:\n    - purge: true\n',
  platforms: ['posix'],
  feature: 'accounts',
  effects: 'commands',
  schema: z.strictObject({
    name: newName.describe('The login name.'),
    purge: z.boolean().default(false).describe('Remove its home as well.'),
    force: z.boolean().default(false).describe('Remove it though it has running processes.'),
    keep_group: z
      .boolean()
      .default(false)
      .describe('Keep the group of the same name, which otherwise goes too if it has no other member.'),
  }),
  pruning: {
    takes: ['keep_group'],
    async keeps({ name }, host, { login, stepWith }) {
      if (name === login) return 'tssh logs in as this user';
      if ((await host.user(name))?.uid === host.identity.uid) return 'the steps run as this user';
      const step = stepWith(['user', 'runas', 'members', 'addusers'], name);
      return step && `the step ${step} names it`;
    },
    check: (args, host, { things }) =>
      check(
        {
          ...args,
          keep_group:
            args.keep_group || things.some(({ kind, key }) => kind === 'group' && key === args.name),
        },
        host,
      ),
    fingerprint: async ({ name }, host) => (await host.user(name))?.uid.toString(),
  },
  owns: ({ name }) => [absentThing('user', name)],
  check,
});
