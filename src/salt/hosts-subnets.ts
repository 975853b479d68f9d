// Salt's `host` states write any text as an address, and trees in use give them a subnet by mistake.
import { isIP } from 'node:net';
import { z } from 'zod';
import type { Entry } from '../input/node.js';
import type { AdaptedArguments, WrittenStep } from './arguments.js';
import { writtenText } from './argument-forms.js';

const isSubnet = (text: string): boolean => isIP(/^(.+)\/\d{1,3}$/.exec(text)?.[1] ?? '') !== 0;

/** Lets a `host` step that has a subnet for an address write it as Salt does, with a warning. */
export function acceptSubnets<Argument extends Entry>(
  { function: called, name, at }: WrittenStep,
  adapted: AdaptedArguments<Argument>,
): AdaptedArguments<Argument> {
  const key = called === 'host.only' ? 'name' : 'ip';
  const node = adapted.args.get(key)?.node;
  const written = key === 'name' ? [name] : (node?.kind === 'list' ? node.items : [node]).map(writtenText);
  const subnet = written.find((text) => isSubnet(text ?? ''));
  if (subnet === undefined) return adapted;
  if (called !== 'host.absent')
    adapted.ignored.push({
      key,
      at: node?.at ?? at,
      message: `${subnet} is a subnet, not an address. It is written to the hosts file as in Salt, but no name resolves to it. Give the host's own address.`,
    });
  const address = z.string().refine((text) => isIP(text) !== 0 || isSubnet(text), 'must be an IP address');
  return {
    ...adapted,
    dependsOnName: true,
    widened: { [key]: key === 'name' ? address : z.union([address, z.array(address)]) },
  };
}
