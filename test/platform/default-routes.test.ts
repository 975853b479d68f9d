import { expect, test } from 'vitest';
import { addressFacts } from '../../src/platform/posix/facts/address-facts.js';
import { readFacts } from '../../src/platform/windows/facts/facts.js';

const ADDRESSES = `2: eth0    inet 192.0.2.5/24 scope global eth0
2: eth0    inet 192.0.2.2/24 scope global secondary eth0
2: eth0    inet6 2001:db8::aa/64 scope global temporary dynamic
2: eth0    inet6 2001:db8::5/64 scope global
3: wg0    inet 10.1.0.2/32 scope global wg0
3: wg0    inet6 fe80::2/64 scope link`;
const defaultsOf = (facts) => [facts.default_ipv4, facts.default_ipv6];

test.each([
  [
    'default via 192.0.2.1 dev eth0\nIPv6\ndefault via fe80::1 dev eth0 metric 1024',
    ['192.0.2.5', '2001:db8::5'],
  ],
  ['default via 192.0.2.1 dev eth0 src 192.0.2.2\nIPv6\n', ['192.0.2.2', '']],
  ['default via 192.0.2.1 dev eth0 metric 9\ndefault dev wg0\nIPv6\ndefault dev wg0', ['10.1.0.2', '']],
  ['default proto static\n\tnexthop via 192.0.2.1 dev eth0 weight 1\nIPv6\n', ['192.0.2.5', '']],
  ['unreachable default\nIPv6\ndefault dev wg0 src fe80::1%a', ['', '']],
  ['   route to: default\n  interface: eth0\nIPv6\n', ['192.0.2.5', '']],
])('the routes %j', (routes, expected) => {
  expect(defaultsOf(addressFacts(ADDRESSES, routes))).toEqual(expected);
});

test('on Windows, the interface with a gateway counts', () => {
  const fields = [
    'address=172.20.0.1 vEthernet (WSL)',
    'address=fe80::5%4 Ethernet 2',
    'address=2001:db8::5 Ethernet 2',
    'address=192.0.2.5 Ethernet 2',
    'gateway=fe80::1%4 Ethernet 2',
    'gateway=192.0.2.1 Ethernet 2',
  ];
  const { facts } = readFacts(
    'win',
    fields.map((field) => Buffer.from(field)),
  );
  expect(defaultsOf(facts)).toEqual(['192.0.2.5', '2001:db8::5']);
});
