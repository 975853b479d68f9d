// The `network.*` and `netaddress.*` functions that compute with addresses, and those that read the host's interfaces.
import {
  defineFunction,
  isTruthy,
  iterate,
  PyDict,
  PyError,
  str,
  type PyFunction,
  type PyValue,
} from '../../python/index.js';
import {
  bitsOf,
  isPrivate,
  isWithinAny,
  networkOf,
  readAddress,
  showAddress,
  type IpAddress,
} from '../../python/ip-address.js';
import { dictOf } from '../dicts.js';
import type { Minion } from '../minion.js';
import { linesIn, outputOf } from './programs.js';

const MOST_LISTED = 65_536n;

export function addressOf(written: PyValue): IpAddress {
  const address = readAddress(str(written));
  if (!address)
    throw new PyError(`"${str(written)}" is neither an address nor a subnet such as 192.0.2.0/24.`);
  return address;
}

const show = ({ version }: IpAddress, number: bigint): string => showAddress({ version, number, zone: '' });

function partsOf(address: IpAddress): { network: string; netmask: string; broadcast: string } {
  const { first, size } = networkOf(address);
  return {
    network: show(address, first),
    netmask: show(address, (1n << BigInt(bitsOf(address))) - size),
    broadcast: show(address, first + size - 1n),
  };
}

const subnetOf = (address: IpAddress): string =>
  `${partsOf(address).network}/${address.prefix ?? bitsOf(address)}`;

function reverseName(address: IpAddress): string {
  if (address.version === 4)
    return `${show(address, address.number).split('.').reverse().join('.')}.in-addr.arpa`;
  return `${Array.from(address.number.toString(16).padStart(32, '0')).reverse().join('.')}.ip6.arpa`;
}

function membersOf(address: IpAddress): string[] {
  const { first, size } = networkOf(address);
  if (size > MOST_LISTED)
    throw new PyError(`${subnetOf(address)} has more than ${MOST_LISTED} addresses, which is the limit.`);
  return Array.from({ length: Number(size) }, (_, index) => show(address, first + BigInt(index)));
}

const computing = (name: string, parameter: string, compute: (address: IpAddress) => PyValue): PyFunction =>
  defineFunction(name, [parameter], ([written]) => compute(addressOf(written)));

export const addressFunctions = (): PyFunction[] => [
  defineFunction('network.calc_net', ['ip_addr', 'netmask?'], ([address, mask = null]) =>
    subnetOf(addressOf(mask === null ? address : `${str(address)}/${str(mask)}`)),
  ),
  computing('network.convert_cidr', 'cidr', (address) => dictOf(partsOf(address))),
  computing('network.is_private', 'ip_addr', isPrivate),
  computing('network.is_loopback', 'ip_addr', isWithinAny('127.0.0.0/8 ::1')),
  computing('network.reverse_ip', 'ip_addr', reverseName),
  computing('netaddress.list_cidr_ips', 'cidr', membersOf),
  computing('netaddress.cidr_netmask', 'cidr', (address) => partsOf(address).netmask),
  computing('netaddress.cidr_broadcast', 'cidr', (address) => partsOf(address).broadcast),
];

interface Interface {
  readonly name: string;
  readonly up: boolean;
  readonly hwaddr: string;
  /** Each with the words of its line. */
  readonly addresses: { readonly address: IpAddress; readonly words: readonly string[] }[];
}

function parseInterfaces(text: string): Interface[] {
  return text.split(/^(?=\d+: )/m).flatMap((block) => {
    const [, name, flags = ''] = /^\d+: ([^:@\s]+)\S* <([^>]*)>/.exec(block) ?? [];
    const addresses = linesIn(block).flatMap((line) => {
      const words = line.trim().split(/\s+/);
      const address = words[0]?.startsWith('inet') ? readAddress(words[1] ?? '') : undefined;
      return address ? [{ address, words }] : [];
    });
    const hwaddr = /link\/\S+ ([\da-f:.]+)/.exec(block)?.[1] ?? '';
    return name === undefined ? [] : [{ name, up: flags.split(',').includes('UP'), hwaddr, addresses }];
  });
}

const wordAfter = (words: readonly string[], key: string): string | null =>
  words.includes(key) ? (words[words.indexOf(key) + 1] ?? null) : null;

function describe({ up, hwaddr, addresses }: Interface): PyDict {
  const described = dictOf({ up, hwaddr });
  for (const { address, words } of addresses) {
    const details: Record<string, PyValue> =
      address.version === 4
        ? { netmask: partsOf(address).netmask, broadcast: wordAfter(words, 'brd'), label: words.at(-1) ?? '' }
        : { prefixlen: String(address.prefix ?? 128), scope: wordAfter(words, 'scope') };
    const key = words.includes('secondary') ? 'secondary' : (words[0] ?? '');
    const entry = dictOf({ address: show(address, address.number), ...details });
    described.set(key, [
      ...iterate(described.get(key) ?? []),
      key === 'secondary' ? entry.set('type', words[0] ?? '') : entry,
    ]);
  }
  return described;
}

export function interfaceFunctions(minion: Minion): PyFunction[] {
  const all = async (caller: string): Promise<Interface[]> =>
    parseInterfaces(await outputOf(minion, caller, ['ip', 'addr', 'show']));
  const named = async (caller: string, wanted: PyValue): Promise<Interface> => {
    const found = (await all(caller)).find(({ name }) => name === wanted);
    if (!found) throw new PyError(`The host has no interface "${str(wanted)}".`);
    return found;
  };
  const subnets = (caller: string, version: number): PyFunction =>
    defineFunction(caller, ['interfaces?'], async ([wanted = null]) => {
      const names = isTruthy(wanted) ? (Array.isArray(wanted) ? wanted : [wanted]) : undefined;
      const addresses = (await all(caller))
        .flatMap((each) => ((names?.includes(each.name) ?? true) ? each.addresses : []))
        .map(({ address }) => address)
        .filter((address) => address.version === version && !isWithinAny('127.0.0.0/8 ::1')(address))
        .sort((a, b) => Number(a.number - b.number));
      return [...new Set(addresses.map(subnetOf))];
    });
  return [
    defineFunction(
      'network.interfaces',
      [],
      async () => new PyDict((await all('network.interfaces')).map((each) => [each.name, describe(each)])),
    ),
    defineFunction(
      'network.interface',
      ['iface'],
      async ([name]) => describe(await named('network.interface', name)).get('inet') ?? '',
    ),
    ...['network.hw_addr', 'network.hwaddr'].map((caller) =>
      defineFunction(caller, ['iface'], async ([name]) => (await named(caller, name)).hwaddr),
    ),
    subnets('network.subnets', 4),
    subnets('network.subnets6', 6),
    defineFunction('network.get_route', ['ip'], async ([destination]) => {
      const address = addressOf(destination);
      const words = (
        await outputOf(minion, 'network.get_route', ['ip', 'route', 'get', show(address, address.number)])
      ).split(/\s+/);
      return dictOf({
        destination,
        gateway: wordAfter(words, 'via'),
        interface: wordAfter(words, 'dev'),
        source: wordAfter(words, 'src'),
      });
    }),
    defineFunction('network.default_route', ['family?'], async ([wanted = null]) => {
      const families = Object.entries({ inet: '0.0.0.0', inet6: '::/0' }).filter(
        ([family]) => (wanted ?? family) === family,
      );
      if (families.length === 0) throw new PyError('The family is inet or inet6.');
      const routesOf = async ([family, destination]: [string, string]): Promise<PyDict[]> =>
        linesIn(
          await outputOf(minion, 'network.default_route', ['ip', '-f', family, 'route', 'show', 'default']),
        ).map((line) => {
          const words = line.split(/\s+/);
          const [gateway, device] = [wordAfter(words, 'via'), wordAfter(words, 'dev')];
          const netmask = family === 'inet' ? destination : '';
          return dictOf({
            addr_family: family,
            destination,
            gateway,
            netmask,
            flags: gateway ? 'UG' : 'U',
            interface: device,
          });
        });
      return (await Promise.all(families.map(routesOf))).flat();
    }),
  ];
}
