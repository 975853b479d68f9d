import { expect, test } from 'vitest';
import { tableIn, tableText } from '../../../src/resources/modules/firewall/nftables-table.js';
import { prepareRules, ruleSchema, textOf } from '../../../src/resources/modules/firewall/rules.js';
import { entriesIn } from '../../../src/resources/modules/firewall/ufw-status.js';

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

test.each([
  ['8080                       ALLOW IN    Anywhere', true],
  ['80,8000:8100/tcp           LIMIT IN    Anywhere', true],
  ['8080/tcp (Web Cache)       ALLOW IN    Anywhere', true],
  ['Anywhere on eth0           ALLOW IN    10.0.0.0/8', true],
  ['192.0.2.1 8080/tcp         ALLOW IN    10.9.0.7', true],
  ['Anywhere                   ALLOW IN    10.9.0.0/24/tcp', true],
  ['Anywhere                   ALLOW IN    10.8.0.0/16', false],
  ['192.0.2.1 22/tcp           ALLOW IN    Anywhere', false],
  ['8080/udp                   ALLOW IN    Anywhere', false],
  ['8080 (v6)                  ALLOW IN    Anywhere (v6)', false],
  ['8080                       ALLOW OUT   Anywhere', false],
])("whether ufw's rule %s hides a later one that denies", (line, isShadowed) => {
  const entries = entriesIn(`${line}\n8080/tcp                   DENY IN     10.9.0.0/16\n`);
  expect(entries.at(-1)).toMatchObject({ action: 'deny', isShadowed });
});
