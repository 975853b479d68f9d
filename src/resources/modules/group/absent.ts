import { z } from 'zod';
import { defineState } from '../../api/state.js';
import { absentThing } from '../../api/things.js';
import { newName } from '../user/arguments.js';
import { change, right } from '../../api/verdict.js';

export const groupAbsent = defineState({
  name: 'group.absent',
  summary: "The host has no such group. A user's primary group can't be removed.",
  example: 'contractors:\n  group.absent: []\n',
  platforms: ['posix'],
  feature: 'accounts',
  effects: 'commands',
  schema: z.strictObject({ name: newName.describe('The group.') }),
  pruning: {
    takes: [],
    last: true,
    async keeps({ name }, host, { login, stepWith }) {
      const step = stepWith(['group', 'groups', 'optional_groups'], name);
      if (step !== undefined) return `the step ${step} names it`;
      const [group, users] = await Promise.all([host.group(name), host.read('/etc/passwd')]);
      if (login !== undefined && group?.members.includes(login))
        return `${login}, whom tssh logs in as, is a member`;
      const rows = new TextDecoder()
        .decode(users ?? undefined)
        .split('\n')
        .map((line) => line.split(':'));
      const user = group && rows.find((row) => row[3] === String(group.gid))?.[0];
      return user ? `it is the primary group of ${user}` : undefined;
    },
    fingerprint: async ({ name }, host) => (await host.group(name))?.gid.toString(),
  },
  owns: ({ name }) => [absentThing('group', name)],
  async check({ name }, host) {
    if (!(await host.group(name))) return right('the host has no such group');
    return change({
      todo: 'remove the group',
      done: 'removed the group',
      changes: { group: { old: name, new: null } },
      operations: await host.accounts().operations([{ kind: 'remove-group', name }]),
    });
  },
});
