import { ArgumentError, defineState } from '../../api/state.js';
import { presentThing } from '../../api/things.js';
import { right } from '../../api/verdict.js';
import { isId } from '../../files/write/things.js';
import { userSchema } from './arguments.js';
import { credentialDifference } from './credentials.js';
import { accountChange } from './difference.js';
import { entryDifferences } from './entry.js';
import { membershipDifference } from './memberships.js';
import { membershipThings } from './things.js';

export const userPresent = defineState({
  name: 'user.present',
  summary: 'A user exists, with these settings. What the step does not name is left as it is.',
  example:
    'deploy:\n  user.present:\n    - shell: /bin/bash\n    - groups: [www-data]\n    - remove_groups: false\n',
  platforms: ['posix'],
  feature: 'accounts',
  effects: 'files-and-commands',
  schema: userSchema,
  prepare(args) {
    const { password, fullname, roomnumber, workphone, homephone, other } = args;
    if (password !== undefined && args.empty_password)
      throw new ArgumentError('password', 'user.present takes "password" or "empty_password", not both.');
    if (password !== undefined && !args.hash_password && /[:\s\p{Cc}]/u.test(password))
      throw new ArgumentError(
        'password',
        'this is no password hash. For plain text, set "hash_password: true".',
      );
    if (fullname?.includes(',') && (roomnumber ?? workphone ?? homephone ?? other) !== undefined)
      throw new ArgumentError('fullname', 'a comma in "fullname" would push the other parts out of place.');
    return args;
  },
  owns: ({
    name,
    uid,
    gid,
    home,
    shell,
    fullname,
    groups,
    optional_groups: optional,
    remove_groups: isWholeList,
  }) => [
    {
      ...presentThing(
        'user',
        name,
        { function: 'user.absent', args: { name } },
        {
          uid,
          [isId(gid) ? 'gid' : 'primary group']: gid,
          home,
          shell,
          fullname,
          groups: isWholeList ? groups?.toSorted().join() : undefined,
        },
      ),
      removalArgs: async (host) => ({ keep_group: (await host.group(name)) !== null }),
      paths: async (host) => [home ?? (await host.user(name))?.home ?? []].flat(),
    },
    ...membershipThings(
      'user',
      name,
      // A user needs no membership in its primary group.
      [
        ...optional.map((group) => [group, undefined] as const),
        ...(groups ?? []).map((group) => [group, group === (gid ?? name) ? undefined : true] as const),
      ],
      // Only the host can tell which group a number means.
      isWholeList && groups !== undefined && ![...groups, ...optional].some(isId),
    ),
  ],
  async check(args, host) {
    const [user, entry, memberships, credentials] = await Promise.all([
      host.user(args.name),
      entryDifferences(args, host),
      membershipDifference(args, host),
      credentialDifference(args, host),
    ]);
    const needed = await accountChange(
      host,
      [...entry, memberships, credentials],
      user ? undefined : 'the user',
    );
    return needed ?? right('the user is as wanted');
  },
});
