import { isIP } from 'node:net';
import type { Facts } from '../api/facts.js';
import { plainWord } from './plain-text.js';

export interface Address {
  /** Absent where only the kernel's routing table could be read. */
  readonly device: string | undefined;
  readonly address: string;
  /** A secondary, temporary or expiring address, by which other hosts should not know this one. */
  readonly isUnstable?: boolean;
}

export interface DefaultRoute {
  readonly version: 4 | 6;
  readonly device: string;
  /** The address that the route sends from. Without it, that is the device's first. */
  readonly source?: string;
}

const LOCAL_ONLY = /^(?:127\.|169\.254\.|::1$|fe[89ab].:)/i;

/** `routes` has the preferred ones first. */
export function factsOfAddresses(reported: readonly Address[], routes: readonly DefaultRoute[]): Facts {
  const found = reported.filter(({ address }) => isIP(address) !== 0);
  const only = (version: number): Address[] => found.filter(({ address }) => isIP(address) === version);
  return {
    ipv4: distinct(only(4)),
    ipv6: distinct(only(6)),
    default_ipv4: defaultAddress(4, routes, only(4)),
    default_ipv6: defaultAddress(6, routes, only(6)),
    ip_interfaces: byDevice(found),
    ip4_interfaces: byDevice(only(4)),
    ip6_interfaces: byDevice(only(6)),
  };
}

function defaultAddress(version: 4 | 6, routes: readonly DefaultRoute[], found: readonly Address[]): string {
  const route = routes.find((each) => each.version === version);
  if (!route) return '';
  const { source = '', device } = route;
  // `isIP` accepts any zone after a "%", which is the host's own text.
  if (isIP(source) === version && !source.includes('%')) return source;
  const usable = found.filter((own) => own.device === device && !LOCAL_ONLY.test(own.address));
  return (usable.find(({ isUnstable }) => !isUnstable) ?? usable[0])?.address ?? '';
}

const distinct = (found: readonly Address[]): string[] =>
  [...new Set(found.map(({ address }) => address))].sort();

function byDevice(found: readonly Address[]): Record<string, string[]> {
  const devices = new Map<string, string[]>();
  for (const { device, address } of found) {
    if (device === undefined) continue;
    const addresses = devices.get(plainWord(device)) ?? [];
    addresses.push(address);
    devices.set(plainWord(device), addresses);
  }
  return Object.fromEntries(devices);
}
