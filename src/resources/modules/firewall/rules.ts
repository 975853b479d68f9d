import { z } from 'zod';
import { bitsOf, networkOf, readAddress, showAddress } from '../../../python/ip-address.js';
import { listOf } from '../../api/arguments.js';
import { ArgumentError, type Preparation } from '../../api/state.js';

export const ACTIONS = ['allow', 'deny', 'reject'] as const;
export type Action = (typeof ACTIONS)[number];

/** A rule for incoming packets, with at most one port or range, and one source. */
export interface Rule {
  readonly action: Action;
  /** `22` or `8000-8100`. A rule has both a port and a protocol, or neither. */
  readonly port?: string;
  readonly protocol?: string;
  /** An address or a network, as `networkIn` spells it. */
  readonly from?: string;
}

/** The packets that a rule is about, such as `22/tcp from 192.0.2.0/24`. */
export const trafficOf = ({ port, protocol = '', from }: Rule): string =>
  (port === undefined ? 'all' : `${port}/${protocol}`) + (from === undefined ? '' : ` from ${from}`);

export const textOf = (rule: Rule): string => `${rule.action} ${trafficOf(rule)}`;

/** The reverse of `textOf`. */
export function ruleIn(text: string): Rule | undefined {
  const [, word, port, protocol, from] =
    /^(\w+) (?:all|([\d-]+)\/(tcp|udp))(?: from ([\da-f.:/]+))?$/.exec(text) ?? [];
  const action = ACTIONS.find((each) => each === word);
  return action && { action, port, protocol, from };
}

export const isIpv6 = (address: string): boolean => address.includes(':');

/** One spelling for a network: its first address, and no prefix length if that is its only one. */
export function networkIn(text: string): string | undefined {
  const address = readAddress(text);
  if (!address || address.zone !== '') return undefined;
  const prefix = address.prefix === bitsOf(address) ? undefined : address.prefix;
  return showAddress({ ...address, number: networkOf(address).first, prefix });
}

/** One spelling for a port or a range of ports. */
export function portsIn(text: string): string | undefined {
  const [, first = '0', last = first] = /^(\d+)(?:[-:](\d+))?$/.exec(text) ?? [];
  const [low, high] = [Number(first), Number(last)];
  if (low < 1 || low > high || high > 65_535) return undefined;
  return low === high ? `${low}` : `${low}-${high}`;
}

const oneOrMore = <Item extends z.ZodType>(item: Item): z.ZodUnion<[Item, z.ZodArray<Item>]> =>
  z.union([item, z.array(item).min(1, 'must not be an empty list')]);

const port = z.string().refine(portsIn, 'must be a port from 1 to 65535, or a range such as 8000-8100');
const source = z.string().refine(networkIn, 'must be an IP address, or a network such as 192.0.2.0/24');

export const ruleSchema = z.strictObject({
  name: z.string().describe('Only a label.'),
  port: oneOrMore(port)
    .optional()
    .describe('A port, a range such as `8000-8100`, or a list of them. Without it, all traffic from `from`.'),
  protocol: oneOrMore(z.enum(['tcp', 'udp']))
    .optional()
    .describe('The protocol of the port, or a list of both. Without it, `tcp`.'),
  from: oneOrMore(source)
    .optional()
    .describe('An IPv4 or IPv6 address or network, or a list of them. Without it, any source.'),
  action: z.enum(ACTIONS).default('allow').describe('`deny` drops a packet, and `reject` tells its sender.'),
});

/** One rule for each combination of a step's ports, protocols and sources. */
export function prepareRules(args: z.output<typeof ruleSchema>, { written }: Preparation): readonly Rule[] {
  // A template that renders to nothing must not widen the rule to every port or source.
  for (const key of ['port', 'from'] as const)
    if (written.includes(key) && args[key] === undefined)
      throw new ArgumentError(key, 'it has no value. Give it one, or leave it out to mean any.');
  if (args.port === undefined && (args.from === undefined || args.protocol !== undefined))
    throw new ArgumentError('port', 'a rule needs a "port", or else "from" and no "protocol".');
  const protocols = listOf(args.protocol ?? 'tcp');
  const ports = listOf(args.port).flatMap((each) =>
    protocols.map((protocol) => ({ port: portsIn(each), protocol })),
  );
  const sources = args.from === undefined ? [undefined] : listOf(args.from).map(networkIn);
  const rules = (args.port === undefined ? [{}] : ports).flatMap((each) =>
    sources.map((from): Rule => ({ action: args.action, ...each, from })),
  );
  return [...new Map(rules.map((rule) => [textOf(rule), rule])).values()];
}
