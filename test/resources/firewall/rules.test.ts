import { expect, test } from 'vitest';
import { tableIn, tableText } from '../../../src/resources/modules/firewall/nftables-table.js';
import { prepareRules, ruleSchema, textOf } from '../../../src/resources/modules/firewall/rules.js';

const rulesOf = (args: object, written = Object.keys(args)) =>
  prepareRules(ruleSchema.parse({ name: 'x', ...args }), { written } as never);

test('a step is one rule for each port, protocol and source, in one spelling', () => {
  const rules = rulesOf({
    port: ['053', '53:53'],
    protocol: ['tcp', 'udp'],
    from: ['10.1.2.3/8', '2001:DB8:0::1/128'],
  });
  expect(rules.map(textOf)).toEqual([
    'allow 53/tcp from 10.0.0.0/8',
    'allow 53/tcp from 2001:db8::1',
    'allow 53/udp from 10.0.0.0/8',
    'allow 53/udp from 2001:db8::1',
  ]);
});

test.each([
  [{}, 'needs a "port"'],
  [{ from: '10.0.0.1', protocol: 'udp' }, 'needs a "port"'],
  [{ port: '22', from: undefined }, 'it has no value'],
  [{ port: undefined, from: '10.0.0.1' }, 'it has no value'],
  [{ port: '22', from: [] }, 'empty list'],
  [{ port: '65536' }, 'from 1 to 65535'],
  [{ port: '9-8' }, 'from 1 to 65535'],
  [{ port: '22', from: '10.0.0.1 accept' }, 'must be an IP address'],
])('%j is refused', (args, message) => {
  expect(() => rulesOf(args)).toThrow(message);
});

test.each(['allow', 'deny', 'reject', 'disabled'] as const)(
  'a table that is %s reads as it was written',
  (incoming) => {
    const rules = [...rulesOf({ from: '::/0', action: 'deny' }), ...rulesOf({ port: '1-9' })];
    expect(tableIn(tableText({ incoming, rules }))).toEqual({ incoming, rules, isAltered: false });
  },
);
