import { isIP } from 'node:net';
import type { Facts } from '../api/facts.js';
import { plainWord } from './plain-text.js';

export interface Address {
  /** Absent where only the kernel's routing table could be read. */
  readonly device: string | undefined;
  readonly address: string;
}

export function factsOfAddresses(reported: readonly Address[]): Facts {
  const found = reported.filter(({ address }) => isIP(address) !== 0);
  const only = (version: number): Address[] => found.filter(({ address }) => isIP(address) === version);
  return {
    ipv4: distinct(only(4)),
    ipv6: distinct(only(6)),
    ip_interfaces: byDevice(found),
    ip4_interfaces: byDevice(only(4)),
    ip6_interfaces: byDevice(only(6)),
  };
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
