import {
  defineFunction,
  iterate,
  PyDict,
  PyTuple,
  resolveDeferred,
  toInt,
  type PyFunction,
  type PyValue,
} from '../../../../python/index.js';
import {
  bitsOf,
  bracketed,
  isPrivate,
  isWithin,
  isWithinAny,
  networkOf,
  readAddress,
  showAddress,
  type IpAddress,
} from '../../../../python/ip-address.js';
import { asInt, asOptionalText, asText, checkListLength } from '../../python/arguments.js';
import { Generator } from '../../python/views.js';

const KINDS: [string[], (address: IpAddress) => boolean][] = [
  [['private'], isPrivate],
  [['global', 'public'], (address) => !isPrivate(address)],
  [['link-local', 'linklocal', 'link_local', 'll'], isWithinAny('169.254.0.0/16 fe80::/10')],
  [['loopback', 'lo'], isWithinAny('127.0.0.0/8 ::1')],
  [['multicast'], isWithinAny('224.0.0.0/4 ff00::/8')],
  [
    ['reserved'],
    isWithinAny('240.0.0.0/4 ::/3 4000::/2 8000::/2 c000::/3 e000::/4 f000::/5 f800::/6 fe00::/9'),
  ],
  [['site-local', 'site_local', 'sl'], isWithinAny('fec0::/10')],
  [['unspecified'], isWithinAny('0.0.0.0 ::')],
];

const isMany = (value: PyValue): boolean =>
  Array.isArray(value) || value instanceof PyTuple || value instanceof Generator;

/** Returns the valid addresses in `items` that satisfy every option, such as `private`. IPv4 sorts first. */
function addressesIn(items: readonly PyValue[], options: PyValue | undefined, version?: number): IpAddress[] {
  const wanted = (asOptionalText(options, 'The options') ?? '').split(',').map((option) => option.trim());
  const tests = KINDS.filter(([names]) => names.some((name) => wanted.includes(name)));
  return items
    .map(resolveDeferred)
    .flatMap((item) => (typeof item === 'string' ? (readAddress(item) ?? []) : []))
    .filter(
      (address) =>
        address.version === (version ?? address.version) && tests.every(([, holds]) => holds(address)),
    )
    .sort((a, b) => a.version - b.version);
}

const checking = (name: string, version?: number): PyFunction =>
  defineFunction(
    name,
    ['value', 'options?'],
    ([value, options]) => addressesIn([value], options, version).length > 0,
  );

const keeping = (name: string, version?: number): PyFunction =>
  defineFunction(name, ['value', 'options?'], ([value, options]) => {
    const kept = addressesIn(isMany(value) ? iterate(value) : [value], options, version).map(showAddress);
    return isMany(value) ? kept : (kept[0] ?? null);
  });

const describing = (name: string, describe: (address: IpAddress) => PyValue): PyFunction =>
  defineFunction(name, ['value', 'options?', 'version?'], ([value, options, version = null]) => {
    const found = addressesIn(
      isMany(value) ? iterate(value) : [value],
      options,
      version === null ? undefined : asInt(version),
    );
    return isMany(value) && found.length > 0 ? found.map(describe) : (found.map(describe)[0] ?? null);
  });

function hostsOf(address: IpAddress): string[] {
  const { first, size } = networkOf(address);
  const [before, after] = size <= 2n ? [0, 0] : [1, address.version === 4 ? 1 : 0];
  const length = Number(size) - before - after;
  checkListLength(length);
  return Array.from({ length }, (_, index) =>
    showAddress({ version: address.version, number: first + BigInt(before + index), zone: '' }),
  );
}

export const ADDRESS_FILTERS = [
  checking('is_ip'),
  checking('is_ipv4', 4),
  checking('is_ipv6', 6),
  keeping('ipaddr'),
  keeping('ipv4', 4),
  keeping('ipv6', 6),
  describing('ip_host', (address) => showAddress({ ...address, prefix: address.prefix ?? bitsOf(address) })),
  describing('network_hosts', hostsOf),
  describing('network_size', (address) => toInt(networkOf(address).size)),
  defineFunction('ipwrap', ['data'], ([value]) => {
    const wrap = (item: PyValue): PyValue =>
      addressesIn([item], null, 6).length > 0 ? bracketed(asText(item)) : item;
    return isMany(value) ? iterate(value).map(wrap) : wrap(value);
  }),
  defineFunction('filter_by_networks', ['values', 'networks'], ([values, networks]) => {
    if (networks === null) return values;
    const ranges = addressesIn(iterate(networks), null);
    const inside = (items: PyValue): PyValue[] =>
      iterate(items).filter((item) =>
        addressesIn([item], null).some((address) => ranges.some((range) => isWithin(address, range))),
      );
    return values instanceof PyDict
      ? new PyDict(values.entries().map(([key, items]) => [key, inside(items)]))
      : inside(values);
  }),
];
