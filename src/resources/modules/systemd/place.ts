// Which file a step means: a unit or a drop-in, of the system or of a user.
import { z } from 'zod';
import type { User } from '../../../platform/api/accounts.js';
import type { Host } from '../../../platform/api/host.js';
import { HostError } from '../../../platform/api/probe.js';
import { accountName } from '../../api/arguments.js';
import type { Thing } from '../../api/things.js';

export const placeSchema = z.strictObject({
  name: z
    .string()
    .max(255)
    .regex(
      /^\w[\w:.\\-]*(?:@[\w:.\\-]*)?\.(?:service|socket|timer|path|mount|automount|swap|target|slice)$/,
      "must be a unit's name with its type, such as app.service or backup.timer",
    )
    .describe('The unit, with its type: `app.service`, `backup.timer` or the template `worker@.service`.'),
  dropin: z
    .string()
    .regex(/^\w[\w.-]*$/, 'must be a name such as override or 10-limits')
    .optional()
    .describe(
      'The name of a drop-in of the unit, with or without `.conf`. The step is then about that file.',
    ),
  user: accountName.optional().describe("Whose own unit it is. Without it, the system's."),
});

export type Place = z.output<typeof placeSchema>;

/** The file's path from the folder of units. */
export const fileNameOf = ({ name, dropin }: Place): string =>
  dropin === undefined ? name : `${name}.d/${dropin.replace(/\.conf$/, '')}.conf`;

export const folderOf = (account: User | undefined): string =>
  account ? `${account.home}/.config/systemd/user` : '/etc/systemd/system';

/** Where packages put their units, which a file in `folderOf` overrides. */
export const packageFoldersOf = (account: User | undefined): string[] =>
  ['/usr/local/lib', '/usr/lib', '/lib'].map((folder) => `${folder}/systemd/${account ? 'user' : 'system'}`);

export const pathOf = (place: Place, account: User | undefined): string =>
  `${folderOf(account)}/${fileNameOf(place)}`;

/** The place's user: undefined for the system, and null if the host has no such user. */
export function accountOf({ user }: Place, host: Host): Promise<User | null | undefined> {
  if (host.facts.init !== 'systemd') throw new HostError('This host does not run systemd.');
  return user === undefined ? Promise.resolve(undefined) : host.user(user);
}

/** A system's unit is a path, so that `file.managed` means the same thing. Only the host knows a user's home. */
export function thingOf(place: Place): Thing {
  const { user } = place;
  if (user === undefined) return { kind: 'path', key: pathOf(place, undefined) };
  return {
    kind: 'unit',
    key: `${fileNameOf(place)} of ${user}`,
    async paths(host) {
      const account = await host.user(user);
      return account ? [pathOf(place, account)] : [];
    },
  };
}
