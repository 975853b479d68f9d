import { z } from 'zod';
import { oneLine } from '../../api/arguments.js';
import type { Item } from '../firewall/zone.js';

const word = z.string().regex(/^\w[\w.:/+@*-]*$/, 'must be one word');
const RANGE = String.raw`\d+(?:-\d+)?`;
const PROTOCOL = '(?:tcp|udp|sctp|dccp)';
const FORWARD = new RegExp(String.raw`^(${RANGE}):(${RANGE})?:(${PROTOCOL})(?::([\da-f.:]*))?$`);

const list = (item: z.ZodString, description: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(item).optional().describe(description);

export const itemSchema = z.strictObject({
  name: z
    .string()
    .regex(/^\w[\w/+-]*$/, 'must be the name of a zone')
    .describe('The zone.'),
  ports: list(
    z.string().regex(new RegExp(`^${RANGE}/${PROTOCOL}$`), 'must be a port and its protocol, such as 22/tcp'),
    'Open ports, such as `22/tcp` or `8000-8100/udp`.',
  ),
  services: list(word, "Open services, by firewalld's names for them."),
  block_icmp: list(word, 'ICMP types that are blocked.'),
  port_fwd: list(
    z.string().regex(FORWARD, 'must be PORT:TO_PORT:PROTOCOL, with or without :ADDRESS'),
    'Forwarded ports, such as `80:8080:tcp` or `80:8080:tcp:192.0.2.7`.',
  ),
  interfaces: list(word, 'Interfaces that belong to the zone.'),
  sources: list(
    z.string().regex(/^[\w:][\w.:/-]*$/, 'must be a network'),
    'Sources that belong to the zone.',
  ),
  rich_rules: list(oneLine.regex(/^rule\s/, 'must begin with "rule"'), 'Rich rules.'),
});

/** The kind of item that each list holds. */
export const KINDS = {
  ports: 'port',
  services: 'service',
  block_icmp: 'icmp-block',
  port_fwd: 'forward-port',
  interfaces: 'interface',
  sources: 'source',
  rich_rules: 'rich-rule',
} as const;

export type List = keyof typeof KINDS;
export const LISTS = Object.keys(KINDS) as List[];

/** An item, with the argument and the text by which the step names it. */
export interface WrittenItem extends Item {
  readonly list: List;
  readonly text: string;
}

export const itemsIn = (args: z.output<typeof itemSchema>): WrittenItem[] =>
  LISTS.flatMap((list) =>
    [...new Set(args[list])].map((text) => ({
      list,
      text,
      kind: KINDS[list],
      value: list === 'port_fwd' ? text.replace(FORWARD, 'port=$1:proto=$3:toport=$2:toaddr=$4') : text,
    })),
  );

const prune = (list: List): z.ZodDefault<z.ZodBoolean> =>
  z.boolean().default(false).describe(`Remove what \`${list}\` does not list.`);

export const zoneSchema = itemSchema.extend({
  default: z.boolean().default(false).describe('Make it the default zone.'),
  masquerade: z.boolean().optional().describe('Whether it masquerades. Without it, that is left as it is.'),
  target: z
    .enum(['default', 'ACCEPT', 'DROP', 'REJECT'])
    .optional()
    .describe('What happens to traffic that nothing matches. Without it, that is left as it is.'),
  prune_ports: prune('ports'),
  prune_services: prune('services'),
  prune_block_icmp: prune('block_icmp'),
  prune_port_fwd: prune('port_fwd'),
  prune_interfaces: prune('interfaces'),
  prune_sources: prune('sources'),
  prune_rich_rules: prune('rich_rules'),
});
