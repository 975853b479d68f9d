// The part of Python's `ipaddress` that templates and the firewall functions use.
import { isIP } from 'node:net';

export interface IpAddress {
  readonly version: 4 | 6;
  readonly number: bigint;
  /** The prefix length, such as 24, if one was written. */
  readonly prefix?: number;
  /** The IPv6 zone, such as `%eth0`, or ''. */
  readonly zone: string;
}

export const bitsOf = ({ version }: IpAddress): number => (version === 4 ? 32 : 128);

/** Reads an address, with or without `/24` or `/255.255.255.0`. */
export function readAddress(text: string): IpAddress | undefined {
  const [, host = '', zone = '', mask] = /^([^/%]+)(%[^/%]+)?(?:\/([\d.]+))?$/.exec(text) ?? [];
  const version = isIP(host + zone);
  if (version !== 4 && version !== 6) return undefined;
  const address: IpAddress = { version, number: version === 4 ? numberOf4(host) : numberOf6(host), zone };
  if (mask === undefined) return address;
  const prefix =
    version === 4 && isIP(mask) === 4
      ? lengthOfMask(numberOf4(mask))
      : /^\d+$/.test(mask)
        ? Number(mask)
        : NaN;
  return prefix <= bitsOf(address) ? { ...address, prefix } : undefined;
}

const numberOf4 = (text: string): bigint =>
  text.split('.').reduce((sum, part) => (sum << 8n) + BigInt(part), 0n);

function numberOf6(text: string): bigint {
  const hexOf = (part: string): string =>
    part.includes('.') ? numberOf4(part).toString(16).padStart(8, '0') : part.padStart(4, '0');
  const [head = '', tail = ''] = text
    .split('::')
    .map((half) => half.split(':').filter(Boolean).map(hexOf).join(''));
  return BigInt(`0x${head}${tail.padStart(32 - head.length, '0')}`);
}

function lengthOfMask(mask: bigint): number {
  const bits = mask.toString(2).padStart(32, '0');
  const match = /^(1*)0*$/.exec(bits) ?? /^(0*)1*$/.exec(bits);
  return match?.[1]?.length ?? NaN;
}

export function showAddress({ version, number, prefix, zone }: IpAddress): string {
  const suffix = prefix === undefined ? zone : `${zone}/${prefix}`;
  if (version === 4) return [24n, 16n, 8n, 0n].map((shift) => (number >> shift) & 255n).join('.') + suffix;
  const full = Array.from({ length: 8 }, (_, index) =>
    ((number >> BigInt(112 - 16 * index)) & 0xffffn).toString(16),
  ).join(':');
  const [zeros] = [...full.matchAll(/(?:^|:)0(?::0)+(?::|$)/g)].sort(
    (a, b) => b[0].split('0').length - a[0].split('0').length,
  );
  return (
    (zeros ? `${full.slice(0, zeros.index)}::${full.slice(zeros.index + zeros[0].length)}` : full) + suffix
  );
}

/** Returns the first address of the network, and the number of addresses in it. */
export function networkOf(address: IpAddress): { first: bigint; size: bigint } {
  const size = 1n << BigInt(bitsOf(address) - (address.prefix ?? bitsOf(address)));
  return { first: address.number - (address.number % size), size };
}

export function isWithin(address: IpAddress, network: IpAddress): boolean {
  const { first, size } = networkOf(network);
  return address.version === network.version && address.number >= first && address.number < first + size;
}

/** Puts an IPv6 address in brackets, as a URL needs. Any other text stays as it is. */
export const bracketed = (text: string): string =>
  readAddress(text)?.version === 6 ? text.replace(/^[^/]+/, '[$&]') : text;

/** Returns a test for the networks, which spaces separate. */
export const isWithinAny =
  (networks: string) =>
  (address: IpAddress): boolean =>
    networks.split(' ').some((text) => {
      const network = readAddress(text);
      return network && isWithin(address, network);
    });

export const isPrivate = isWithinAny(
  '0.0.0.0/8 10.0.0.0/8 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/29 192.0.0.170/31 192.0.2.0/24 ' +
    '192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 ' +
    '::/127 ::ffff:0:0/96 100::/64 2001::/23 2001:db8::/32 fc00::/7 fe80::/10',
);
