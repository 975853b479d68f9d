import { BlockList, isIP, SocketAddress } from 'node:net';
import type { Address, DefaultRoute } from '../../shell/address-facts.js';

/** An address with what `ip` says of it, where the host has `ip`. */
export interface DeviceAddress extends Address {
  readonly prefix?: number;
}

interface Route extends DefaultRoute {
  readonly metric: number;
}

/** A row of /proc/net/route: device, destination, gateway, flags, two counters, metric and mask. */
const ROUTE_4 = /^(\S+)\t([\dA-F]{8})\t([\dA-F]{8})\t\w+\t\d+\t\d+\t(\d+)\t([\dA-F]{8})/gm;
/** A default route in /proc/net/ipv6_route, with its metric and device. */
const ROUTE_6 = /^0{32} 00 0{32} 00 [\da-f]{32} ([\da-f]{8}) \w{8} \w{8} \w{8} +(\S+)$/gm;
/** A row of /proc/net/if_inet6 with global scope: address, flags and device. */
const ADDRESS_6 = /^([\da-f]{32}) \w+ \w+ 00 ([\da-f]+) +(\S+)$/gm;
/** The flags "temporary", "failed", "deprecated" and "tentative". */
const UNSTABLE_6 = 0x01 | 0x08 | 0x20 | 0x40;

/** Reads what `tssh_default_routes` printed. The routes that the kernel prefers come first. */
export function readDefaultRoutes(text: string, addresses: readonly DeviceAddress[]): DefaultRoute[] {
  const [four = '', six = ''] = text.split(/^IPv6$/m);
  return [
    ...routesOfProgram(four, 4, addresses),
    ...routesOfProgram(six, 6, addresses),
    ...routesOfProc4(text, addresses),
    ...routesOfProc6(text),
  ].sort((a, b) => a.metric - b.metric);
}

/** From `ip route`, or from BSD's `route get`. */
function routesOfProgram(text: string, version: 4 | 6, addresses: readonly DeviceAddress[]): Route[] {
  const bsdDevice = /^ +interface: (\S+)/m.exec(text)?.[1];
  if (bsdDevice !== undefined) return [{ version, device: bsdDevice, metric: 0 }];
  // A route with several next hops has each on a line of its own.
  const lines = text.replaceAll('\n\t', ' ').split('\n');
  return lines
    .filter((line) => line.startsWith('default '))
    .map((line) => {
      const after = (word: string): string | undefined => new RegExp(` ${word} (\\S+)`).exec(line)?.[1];
      const [device = '', gateway = ''] = [after('dev'), after('via')];
      const facesGateway = (own: DeviceAddress): boolean =>
        own.device === device && !own.isUnstable && isInside(gateway, own.address, own.prefix);
      const source = after('src') ?? addresses.find(facesGateway)?.address;
      return { version, device, source, metric: Number(after('metric')) || 0 };
    });
}

/** The kernel's list of IPv4 addresses names no devices, so the address is found by the subnets of the route's device. */
function routesOfProc4(text: string, addresses: readonly Address[]): Route[] {
  const rows = [...text.matchAll(ROUTE_4)].map(
    ([, device = '', network = '', via = '', metric, mask = '']) => ({
      device,
      network: dotted(network),
      gateway: dotted(via),
      metric: Number(metric),
      prefix: parseInt(mask, 16).toString(2).replaceAll('0', '').length,
    }),
  );
  const best = rows.filter(({ prefix, device }) => prefix === 0 && device !== '*');
  return best
    .sort((a, b) => a.metric - b.metric)
    .slice(0, 1)
    .map(({ device, gateway, metric }) => {
      const subnets = rows.filter(
        (row) => row.device === device && row.prefix > 0 && row.gateway === '0.0.0.0',
      );
      const subnet = subnets.find(({ network, prefix }) => isInside(gateway, network, prefix)) ?? subnets[0];
      const own = addresses.find(({ address }) => subnet && isInside(address, subnet.network, subnet.prefix));
      return { version: 4, device, metric, source: own?.address };
    });
}

function routesOfProc6(text: string): Route[] {
  const stable = [...text.matchAll(ADDRESS_6)].filter(
    ([, , flags = '']) => !(parseInt(flags, 16) & UNSTABLE_6),
  );
  const byDevice = new Map(stable.map(([, hex = '', , device]) => [device, hex]));
  // The kernel lists a route that rejects everything under the device "lo".
  const routes = [...text.matchAll(ROUTE_6)].filter(([, , device]) => device !== 'lo');
  return routes.map(([, metric = '', device = '']) => {
    const address = byDevice.get(device)?.replace(/.{4}(?!$)/g, '$&:');
    const source = address && new SocketAddress({ address, family: 'ipv6' }).address;
    return { version: 6, device, source, metric: parseInt(metric, 16) };
  });
}

/** /proc prints an IPv4 address in the machine's byte order. This takes it to be little-endian. */
const dotted = (hex: string): string => Buffer.from(hex, 'hex').reverse().join('.');

function isInside(address: string, network: string, prefix = Infinity): boolean {
  if (isIP(address) !== 4 || isIP(network) !== 4 || prefix > 32) return false;
  const subnet = new BlockList();
  subnet.addSubnet(network, prefix);
  return subnet.check(address);
}
