import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import type { UserArguments } from './arguments.js';
import { NO_DIFFERENCE, type Difference } from './difference.js';

export const noSuchGroup = (name: string): HostError =>
  new HostError(`The host has no group "${name}". Create it in an earlier step, with group.present.`);

export async function membershipDifference(args: UserArguments, host: Host): Promise<Difference> {
  const { name, groups, optional_groups } = args;
  if (groups === undefined && optional_groups.length === 0) return NO_DIFFERENCE;
  const listed = [...(groups ?? []), ...optional_groups];
  const [user, present, primary, found] = await Promise.all([
    host.user(name),
    host.accounts().groupsOf(name),
    args.gid === undefined ? null : host.group(args.gid),
    Promise.all(listed.map((group) => host.group(group))),
  ]);
  // useradd creates a new user's own group, so that group need not exist yet.
  const getsOwnGroup = !user && args.gid === undefined && args.usergroup !== false;
  const missing = groups?.find((group, index) => !found[index] && !(getsOwnGroup && group === name));
  if (missing !== undefined) throw noSuchGroup(missing);

  const wanted = found.filter((group) => group !== null);
  const primaryGid = primary?.gid ?? user?.gid;
  const outside = wanted.filter(({ gid, members }) => gid !== primaryGid && !members.includes(name));
  const joins = [...new Set(outside.map((group) => group.name))];
  const exclusive = groups !== undefined && args.remove_groups;
  const leaves = exclusive ? present.filter((each) => !wanted.some((group) => group.name === each)) : [];
  if (joins.length + leaves.length === 0) return NO_DIFFERENCE;
  const after = [...present.filter((group) => !leaves.includes(group)), ...joins];
  return {
    changes: { groups: { old: user && present.toSorted(), new: after.sort() } },
    edits: [
      ...joins.map((group) => ({ kind: 'join', name, group }) as const),
      ...leaves.map((group) => ({ kind: 'leave', name, group }) as const),
    ],
  };
}
