import { factsOfAddresses, type Address } from '../../shell/address-facts.js';
import type { Facts } from '../../api/facts.js';

/** From `ip -o addr`, `ifconfig -a` or /proc/net/fib_trie, whichever the host has. */
export const addressFacts = (text: string): Facts => factsOfAddresses(readAddresses(text));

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
