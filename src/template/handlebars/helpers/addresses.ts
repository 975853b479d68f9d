import { isList, Scalar, type Value } from '../../../input/value.js';
import {
  bitsOf,
  bracketed,
  isWithin,
  networkOf,
  readAddress,
  showAddress,
  type IpAddress,
} from '../../../python/ip-address.js';
import { textOf, ValueError } from '../values.js';
import { helper, refuseText } from './define.js';
import { asWhole } from './numbers.js';

const addressIn = (value: Value): IpAddress | undefined =>
  value instanceof Scalar ? readAddress(value.text) : undefined;

const asAddress = (value: Value): IpAddress =>
  addressIn(value) ?? refuseText('an address or a network, such as 192.0.2.1 or 192.0.2.0/24', value);

const prefixOf = (address: IpAddress): number => address.prefix ?? bitsOf(address);

const shown = ({ version }: IpAddress, number: bigint, prefix?: number): string =>
  showAddress({ version, number, prefix, zone: '' });

function network(value: Value): string {
  const address = asAddress(value);
  return shown(address, networkOf(address).first, prefixOf(address));
}

function netmask(value: Value): string {
  const address = asAddress(value);
  return shown(address, (1n << BigInt(bitsOf(address))) - networkOf(address).size);
}

function nth(value: Value, position: Value): string {
  const address = asAddress(value);
  const { first, size } = networkOf(address);
  const index = BigInt(asWhole(position));
  if (index >= size || index < -size)
    throw new ValueError(`${network(value)} has no address number ${index}: the last is ${size - 1n}.`);
  return shown(address, first + ((index + size) % size));
}

function within(addresses: Value, range: Value): Value | boolean {
  const outer = asAddress(range);
  const isInside = (value: Value): boolean => isWithin(asAddress(value), outer);
  return isList(addresses) ? addresses.filter(isInside) : isInside(addresses);
}

export const ADDRESS_HELPERS = {
  is_ip: helper('text', (value) => addressIn(value) !== undefined),
  is_ipv4: helper('text', (value) => addressIn(value)?.version === 4),
  is_ipv6: helper('text', (value) => addressIn(value)?.version === 6),
  ipwrap: helper('text', (value) => bracketed(textOf(value))),
  ip_address: helper('address', (value) => showAddress({ ...asAddress(value), prefix: undefined })),
  ip_prefix: helper('address', (value) => prefixOf(asAddress(value))),
  ip_network: helper('address', network),
  ip_netmask: helper('address', netmask),
  ip_nth: helper('network number', nth),
  ip_in: helper('addresses network', within),
};
