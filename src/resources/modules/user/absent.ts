import { z } from 'zod';
import { defineState } from '../../api/state.js';
import { absentThing } from '../../api/things.js';
import { cannot, change, right } from '../../api/verdict.js';
import { requireRemovableByCommand } from '../../files/write/removal.js';
import { newName } from './arguments.js';

export const userAbsent = defineState({
  name: 'user.absent',
  summary: 'The host has no such user.',
  example: 'intern:\n  user.absent:\n    - purge: true\n',
  platforms: ['posix'],
  effects: 'commands',
  schema: z.strictObject({
    name: newName.describe('The login name.'),
    purge: z.boolean().default(false).describe('Remove its home as well.'),
    force: z.boolean().default(false).describe('Remove it though it has running processes.'),
  }),
  pruning: {
    takes: [],
    keeps: ({ name }, _, { login }) =>
      Promise.resolve(name === login ? 'tssh logs in as this user' : undefined),
    fingerprint: async ({ name }, host) => (await host.user(name))?.uid.toString(),
  },
  owns: ({ name }) => [absentThing('user', name)],
  async check({ name, purge, force }, host) {
    const user = await host.user(name);
    if (!user) return right('the host has no such user');
    if (name === 'root') return cannot('tssh does not remove root.');
    if (purge && user.home.startsWith('/')) await requireRemovableByCommand(host, user.home);
    return change({
      todo: purge ? `remove the user and ${user.home}` : 'remove the user',
      done: purge ? `removed the user and ${user.home}` : 'removed the user',
      changes: { user: { old: name, new: null } },
      operations: await host
        .accounts()
        .operations([{ kind: 'remove-user', name, purge, force, home: user.home }]),
    });
  },
});
