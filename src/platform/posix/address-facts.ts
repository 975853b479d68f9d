import { isIP } from 'node:net';
import type { Facts } from '../facts.js';
import { plainWord } from '../plain-text.js';

interface Address {
  /** Absent where only the kernel's routing table could be read. */
  readonly device: string | undefined;
  readonly address: string;
}

/** From `ip -o addr`, `ifconfig -a` or /proc/net/fib_trie, whichever the host has. */
export function addressFacts(text: string): Facts {
  const found = readAddresses(text).filter(({ address }) => isIP(address) !== 0);
  const only = (version: number): Address[] => found.filter(({ address }) => isIP(address) === version);
  return {
    ipv4: distinct(only(4)),
    ipv6: distinct(only(6)),
    ip_interfaces: byDevice(found),
    ip4_interfaces: byDevice(only(4)),
    ip6_interfaces: byDevice(only(6)),
  };
}

function readAddresses(text: string): Address[] {
  const found: Address[] = [];
  let device: string | undefined;
  for (const line of text.split('\n')) {
    device = /^(?:\d+: )?([\w.-]+)/.exec(line)?.[1] ?? device;
    const address = /\binet6? (?:addr: ?)?([\da-f.:]+)/.exec(line)?.[1];
    if (address) found.push({ device, address });
  }
  for (const [, address = ''] of text.matchAll(/([\d.]{7,15})\n +\/32 host LOCAL/g)) {
    found.push({ device: undefined, address });
  }
  return found;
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
