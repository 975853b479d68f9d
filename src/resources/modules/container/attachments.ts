// A container's `networks`.
import { z } from 'zod';
import { list, objectName } from './arguments.js';
import type { Container } from './containers.js';
import { options } from './engine.js';

const details = z.strictObject({
  aliases: list(objectName).optional(),
  ipv4_address: z.ipv4().optional(),
  ipv6_address: z.ipv6().optional(),
});
const byName = z.record(objectName, z.union([details, z.array(details)]));

export type Attachment = z.output<typeof details> & { readonly name: string };

export const attachments = z
  .union([objectName, byName, z.array(z.union([objectName, byName]))])
  .transform((given) =>
    [given]
      .flat()
      .flatMap((item): Attachment[] =>
        typeof item === 'string'
          ? [{ name: item }]
          : Object.entries(item).map(([name, parts]) =>
              [parts].flat().reduce<Attachment>((all, part) => ({ ...all, ...part }), { name }),
            ),
      ),
  );

/** No word holds a space. `create` and `network connect` have different names for an alias. */
export const attachmentOptions = (attachment: Attachment, aliasFlag: string): string[] => [
  ...options(aliasFlag, attachment.aliases),
  ...options('ip', attachment.ipv4_address),
  ...options('ip6', attachment.ipv6_address),
];

/** The aliases and addresses, each as `NETWORK VALUE`. */
export const addressesIn = (all: readonly Attachment[]): string[] =>
  all.flatMap(({ name, aliases = [], ipv4_address, ipv6_address }) =>
    [...aliases, ipv4_address, ipv6_address].flatMap((value) => (value ? [`${name} ${value}`] : [])),
  );

export const attachmentsOf = ({ NetworkSettings }: Container): Attachment[] =>
  Object.entries(NetworkSettings.Networks).map(([name, { Aliases, IPAddress, GlobalIPv6Address }]) => ({
    name,
    aliases: Aliases,
    ipv4_address: IPAddress,
    ipv6_address: GlobalIPv6Address,
  }));
