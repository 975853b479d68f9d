import type { User } from '../../../platform/api/accounts.js';
import { locateIfAllowed, type Host } from '../../../platform/api/host.js';
import type { Operation } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { parentOperations } from '../../files/write/parents.js';
import type { UserArguments } from './arguments.js';
import { NO_DIFFERENCE, type Difference } from './difference.js';
import { noSuchGroup } from './memberships.js';

const FIELDS = ['uid', 'gid', 'home', 'shell', 'fullName'] as const;

/** The desired GECOS field of /etc/passwd: the `present` one, with the parts that the step gives replaced. */
function commentField(args: UserArguments, present = ''): string | undefined {
  const named = [args.fullname, args.roomnumber, args.workphone, args.homephone, args.other];
  if (named.every((part) => part === undefined)) return undefined;
  if (args.fullname?.includes(',')) return args.fullname;
  const [name = '', room = '', work = '', home = '', ...rest] = present.split(',');
  const parts = [name, room, work, home, rest.join(',')];
  const wanted = parts.map((part, index) => named[index] ?? part).join(',');
  return wanted === parts.join(',') ? present : wanted.replace(/,+$/, '');
}

async function primaryGid(args: UserArguments, host: Host): Promise<number | undefined> {
  const { name, gid = args.gid_from_name ? name : undefined } = args;
  const [user, group] = await Promise.all([host.user(name), host.group(gid ?? name)]);
  if (gid !== undefined && !group && (user || args.gid !== undefined)) throw noSuchGroup(gid);
  // If a new user's own group exists already, pass its gid, because useradd would fail to create it again.
  return gid !== undefined || (!user && args.usergroup !== false) ? group?.gid : undefined;
}

/** Asks about the likely home along with the user, which saves a round trip once the user's row names it. */
async function prefetchHome({ name, home, system, createhome }: UserArguments, host: Host): Promise<void> {
  const likely = home ?? (system ? undefined : `/home/${name}`);
  if (createhome && likely?.startsWith('/')) await locateIfAllowed(host, likely, false);
}

/** How the user's row of /etc/passwd differs, and whether its home is missing. */
export async function entryDifferences(args: UserArguments, host: Host): Promise<Difference[]> {
  const { name, uid, home, shell } = args;
  const [user, gid] = await Promise.all([host.user(name), primaryGid(args, host), prefetchHome(args, host)]);
  const wanted = { uid, gid, home, shell, fullName: commentField(args, user?.fullName) };
  const stale = FIELDS.filter((field) => wanted[field] !== undefined && wanted[field] !== user?.[field]);
  const changes = Object.fromEntries(
    stale.map((field) => [field.toLowerCase(), { old: user?.[field] ?? null, new: wanted[field] ?? null }]),
  );
  const settings = {
    name,
    sharesId: !args.unique,
    ...Object.fromEntries(stale.map((field) => [field, wanted[field]])),
  };
  if (!user) {
    const ownGroup = args.gid_from_name || args.usergroup;
    const edit = {
      kind: 'add-user',
      ...settings,
      system: args.system,
      createHome: args.createhome,
      ownGroup,
    } as const;
    return [{ changes: { user: { old: null, new: name }, ...changes }, edits: [edit] }];
  }
  for (const field of ['uid', 'gid'] as const) {
    if (!stale.includes(field) || args[`allow_${field}_change`]) continue;
    throw new HostError(
      `${name} has the ${field} ${user[field]}, not ${String(wanted[field])}. Files outside its home would keep the ` +
        `old one. To change it all the same, set "allow_${field}_change: true".`,
    );
  }
  const after = { uid: uid ?? user.uid, gid: gid ?? user.gid, home: home ?? user.home };
  return [
    { changes, edits: stale.length > 0 ? [{ kind: 'change-user', ...settings }] : [] },
    args.createhome ? await homeDifference(after, host) : NO_DIFFERENCE,
  ];
}

async function homeDifference(
  { uid, gid, home }: Pick<User, 'uid' | 'gid' | 'home'>,
  host: Host,
): Promise<Difference> {
  // Debian uses /nonexistent for accounts that are meant to have no home.
  if (home === '/nonexistent' || !home.startsWith('/') || (await host.exists(home))) return NO_DIFFERENCE;
  const found = await host.locate(home, { follow: true });
  const operations: Operation[] = [
    ...parentOperations(found, true, { mode: 0o755 }),
    { kind: 'make-directory', path: found.path, mode: 0o750, uid, gid },
  ];
  return { changes: { directory: { old: null, new: home } }, edits: [], operations };
}
