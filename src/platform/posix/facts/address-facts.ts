import { factsOfAddresses } from '../../shell/address-facts.js';
import type { Facts } from '../../api/facts.js';
import { readDefaultRoutes, type DeviceAddress } from './default-routes.js';

/** From `ip -o addr`, `ifconfig -a` or /proc/net/fib_trie, whichever the host has. */
export function addressFacts(text: string, routes = ''): Facts {
  const addresses = readAddresses(text);
  return factsOfAddresses(addresses, readDefaultRoutes(routes, addresses));
}

function readAddresses(text: string): DeviceAddress[] {
  const found: DeviceAddress[] = [];
  let device: string | undefined;
  for (const line of text.split('\n')) {
    device = /^(?:\d+: )?([\w.-]+)/.exec(line)?.[1] ?? device;
    const [, address, prefix] = /\binet6? (?:addr: ?)?([\da-f.:]+)(?:\/(\d+))?/.exec(line) ?? [];
    const isUnstable = / (?:secondary|temporary|deprecated|tentative)\b/.test(line);
    if (address) found.push({ device, address, isUnstable, prefix: prefix ? Number(prefix) : undefined });
  }
  for (const [, address = ''] of text.matchAll(/([\d.]{7,15})\n +\/32 host LOCAL/g)) {
    found.push({ device: undefined, address });
  }
  return found;
}
