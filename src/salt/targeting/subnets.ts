import { BlockList, isIP } from 'node:net';
import { PyError } from '../../python/index.js';

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 4 ? 'ipv4' : 'ipv6');

/** Returns a test for whether an address is in `subnet`, which is like `192.0.2.0/24` or is a single address. */
export function subnetMatcher(subnet: string): (address: string) => boolean {
  const [network = '', length] = subnet.split('/');
  const bits = isIP(network) === 4 ? 32 : 128;
  if (!isIP(network) || !/^\d+$/.test(length ?? '0') || Number(length ?? 0) > bits)
    throw new PyError(`"${subnet}" is neither an address nor a subnet such as 192.0.2.0/24.`);
  const members = new BlockList();
  members.addSubnet(network, Number(length ?? bits), familyOf(network));
  return (address) => isIP(address) !== 0 && members.check(address, familyOf(address));
}
