import { defineFunction, isTruthy, str, Undefined, type PyFunction } from '../../python/index.js';
import { isPrivate } from '../../python/ip-address.js';
import { addressOf } from './addresses.js';
import type { Grains } from '../grains/grains.js';
import { subnetMatcher } from '../targeting/subnets.js';

const isLoopback = (address: string): boolean => /^(?:127\.|::1$)/.test(address);

/** The `network.*` functions. They read the grains and run no command. */
export function networkFunctions({ grains }: { readonly grains: Pick<Grains, 'find'> }): PyFunction[] {
  const listAt = async (...path: string[]): Promise<string[]> => {
    const found = await grains.find(path);
    return Array.isArray(found) ? found.map(str) : [];
  };
  const addresses = (name: string, version: 4 | 6): PyFunction =>
    defineFunction(
      name,
      ['interface?', 'include_loopback?', 'cidr?', 'type?'],
      async ([device = null, loopback = false, subnet = null, type = null]) => {
        const all = await (device === null
          ? listAt(`ipv${version}`)
          : listAt(`ip${version}_interfaces`, str(device)));
        const isOfType = (address: string): boolean =>
          type !== (isPrivate(addressOf(address)) ? 'public' : 'private');
        const isInside = subnet === null ? isOfType : subnetMatcher(str(subnet));
        const numerically = new Intl.Collator('en', { numeric: true }).compare;
        return all
          .filter(
            (address) => isInside(address) && (isTruthy(loopback) || device === 'lo' || !isLoopback(address)),
          )
          .sort(numerically);
      },
    );
  const grain = (name: string, key: string): PyFunction =>
    defineFunction(
      name,
      [],
      async () => (await grains.find([key])) ?? new Undefined(`This host has no grain "${key}".`),
    );
  return [
    ...['ip_addrs', 'ipaddrs'].flatMap((name) => [
      addresses(`network.${name}`, 4),
      addresses(`network.${name}6`, 6),
    ]),
    grain('network.get_hostname', 'nodename'),
    grain('network.get_fqdn', 'fqdn'),
    defineFunction(
      'network.interface_ip',
      ['iface'],
      async ([device]) => (await listAt('ip4_interfaces', str(device)))[0] ?? '',
    ),
    defineFunction('network.ip_in_subnet', ['ip_addr', 'cidr'], ([address, subnet]) =>
      subnetMatcher(str(subnet))(str(address)),
    ),
    defineFunction('network.in_subnet', ['cidr'], async ([subnet]) =>
      [...(await listAt('ipv4')), ...(await listAt('ipv6'))].some(subnetMatcher(str(subnet))),
    ),
  ];
}
