import { z } from 'zod';
import type { Group } from '../../../platform/api/accounts.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { ArgumentError, defineState } from '../../api/state.js';
import { presentThing } from '../../api/things.js';
import { accountId, newName } from '../user/arguments.js';
import { accountChange, NO_DIFFERENCE, type Difference } from '../user/difference.js';
import { membershipThings } from '../user/things.js';
import { right } from '../../api/verdict.js';

const schema = z.strictObject({
  name: newName.describe('The group.'),
  gid: accountId.optional().describe('Its number. Without it, the next free one.'),
  system: z.boolean().default(false).describe("A new group's number is from the system's range."),
  non_unique: z.boolean().default(false).describe('Another group may have the same `gid`.'),
  members: z.array(newName).optional().describe('All its members. Any others are taken out.'),
  addusers: z.array(newName).default([]).describe('Users to put in.'),
  delusers: z.array(newName).default([]).describe('Users to take out.'),
});
type Arguments = z.output<typeof schema>;

function entryDifference(
  { name, gid, system, non_unique: sharesId }: Arguments,
  group: Group | null,
): Difference {
  const moved = gid !== undefined && gid !== group?.gid;
  const changes = moved ? { gid: { old: group?.gid ?? null, new: gid } } : undefined;
  if (group)
    return moved
      ? { changes: { ...changes }, edits: [{ kind: 'change-group', name, gid, sharesId }] }
      : NO_DIFFERENCE;
  return {
    changes: { group: { old: null, new: name }, ...changes },
    edits: [{ kind: 'add-group', name, gid, system, sharesId }],
  };
}

async function memberDifference(args: Arguments, found: Group | null, host: Host): Promise<Difference> {
  const { name: group, members, addusers, delusers } = args;
  const present = found?.members ?? [];
  const wanted = [...new Set(members ?? [...present, ...addusers])].filter(
    (name) => !delusers.includes(name),
  );
  const joins = wanted.filter((name) => !present.includes(name));
  const leaves = present.filter((name) => !wanted.includes(name));
  if (joins.length + leaves.length === 0) return NO_DIFFERENCE;
  const users = await Promise.all(joins.map((name) => host.user(name)));
  const missing = joins.find((_, index) => !users[index]);
  if (missing !== undefined)
    throw new HostError(`The host has no user "${missing}". Create it in an earlier step.`);
  return {
    changes: { members: { old: found && present.toSorted(), new: wanted.sort() } },
    edits: [
      ...joins.map((name) => ({ kind: 'join', name, group }) as const),
      ...leaves.map((name) => ({ kind: 'leave', name, group }) as const),
    ],
  };
}

export const groupPresent = defineState({
  name: 'group.present',
  summary: 'A group exists, with this number and these members.',
  example: 'operators:\n  group.present:\n    - gid: 2000\n    - addusers: [deploy]\n',
  platforms: ['posix'],
  feature: 'accounts',
  effects: 'commands',
  schema,
  prepare(args) {
    if (args.members && args.addusers.length + args.delusers.length > 0)
      throw new ArgumentError(
        'members',
        '"members" is the whole list. Remove it, or "addusers" and "delusers".',
      );
    const torn = args.addusers.find((name) => args.delusers.includes(name));
    if (torn !== undefined)
      throw new ArgumentError('delusers', `"${torn}" is in "addusers" too. Remove one.`);
    return args;
  },
  owns: ({ name, gid, members, addusers, delusers }) => [
    presentThing(
      'group',
      name,
      { function: 'group.absent', args: { name } },
      {
        gid,
        members: members?.toSorted().join(),
        ...Object.fromEntries(
          [...(members ?? addusers), ...delusers].map((user) => [`member ${user}`, !delusers.includes(user)]),
        ),
      },
    ),
    ...membershipThings(
      'group',
      name,
      [...(members ?? addusers), ...delusers].map((user) => [user, !delusers.includes(user)]),
      members !== undefined,
    ),
  ],
  async check(args, host) {
    const group = await host.group(args.name);
    const differences = [entryDifference(args, group), await memberDifference(args, group, host)];
    return (
      (await accountChange(host, differences, group ? undefined : 'the group')) ??
      right('the group is as wanted')
    );
  },
});
