import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import { defineState } from '../../api/state.js';
import { absentThing, presentThing, type Thing } from '../../api/things.js';
import type { Verdict } from '../../api/verdict.js';
import { joined, requireRoot, REVERTIBLE, verdictOf, type Edit, type Firewall } from './firewall.js';
import { readFirewalld } from './firewalld.js';
import { serviceFilesOf, TABLE_FILE } from './nftables-boot.js';
import { readNftables } from './nftables.js';
import { ACTIONS, prepareRules, ruleSchema, textOf, trafficOf, type Rule } from './rules.js';
import { readUfw } from './ufw.js';
import { STILL_WANTED } from '../../api/pruning.js';

/** A packet must pass every firewall that is active, so a step acts on them all. With none, it acts on tssh's table. */
async function check(
  host: Host,
  edit: (firewall: Firewall) => Promise<Edit>,
  [right, todo, done]: readonly [right: string, todo: string, done: string],
): Promise<Verdict> {
  requireRoot(host);
  const [nftables, ...managers] = await Promise.all([readNftables(host), readUfw(host), readFirewalld(host)]);
  const firewalls = managers.filter((each) => each !== undefined);
  if (nftables.isInUse || firewalls.length === 0) firewalls.push(nftables);
  const names = firewalls.map(({ name }) => name).join(' and ');
  return verdictOf(joined(...(await Promise.all(firewalls.map(edit)))), {
    right: `${right} ${names}`,
    todo: `${todo} ${names}`,
    done: `${done} ${names}`,
  });
}

const firewallThing = (wants?: Thing['wants']): Thing => ({
  kind: 'setting',
  key: 'firewall',
  wants,
  paths: (host) => [TABLE_FILE, ...serviceFilesOf(host).map(({ name }) => name)],
});

function ruleThings(rule: Rule): Thing[] {
  const given = Object.entries(rule).filter(([, value]) => value !== undefined);
  const removal = { function: 'firewall.absent', args: { name: textOf(rule), ...Object.fromEntries(given) } };
  return [
    presentThing('firewall rule', textOf(rule), removal),
    { kind: 'traffic', key: trafficOf(rule), wants: { action: rule.action } },
  ];
}

const COMMON = {
  platforms: ['posix'],
  feature: 'linux',
  effects: 'files-and-commands',
  revertible: REVERTIBLE,
} as const;
const label = z.string().describe('Only a label.');

export const firewallRule = defineState({
  ...COMMON,
  name: 'firewall.rule',
  summary: 'The firewall allows, drops or rejects this incoming traffic, now and after a reboot.',
  example: 'postgres:\n  firewall.rule:\n    - port: 5432\n    - from: [192.0.2.0/24]\n',
  schema: ruleSchema,
  prepare: (args, tree) => ({ rules: prepareRules(args, tree) }),
  owns: ({ rules }) => [...rules.flatMap(ruleThings), firewallThing()],
  check: ({ rules }, host) =>
    check(host, (firewall) => firewall.add(rules), [
      'the rule is in',
      'add the rule to',
      'added the rule to',
    ]),
});

export const firewallAbsent = defineState({
  ...COMMON,
  name: 'firewall.absent',
  summary: 'The firewall does not have the rule that `firewall.rule` makes from these arguments.',
  example: 'old admin page:\n  firewall.absent:\n    - port: 8080\n',
  schema: ruleSchema,
  prepare: (args, tree) => ({ rules: prepareRules(args, tree) }),
  pruning: {
    takes: ['port', 'protocol', 'from', 'action'],
    async keeps({ rules: [rule] }, host, { wanted, things }) {
      if (!rule) return undefined;
      const isInZone = things.some(
        ({ kind, key, wants }) =>
          kind === 'firewall rule' &&
          wants?.['present'] === true &&
          rule.action === 'allow' &&
          key.startsWith(`port ${trafficOf(rule)} in `),
      );
      if (isInZone && (await readFirewalld(host))) return STILL_WANTED;
      // To ufw, a rule without a source is one from 0.0.0.0/0 and one from ::/0.
      const widened = (each: Rule): string =>
        textOf(each.from?.endsWith('/0') ? { ...each, from: undefined } : each);
      const isTwin = (other: Rule): boolean => widened(other) === widened(rule) && !(other.from && rule.from);
      return wanted.some(({ rules }) => rules.some(isTwin)) && (await readUfw(host))
        ? STILL_WANTED
        : undefined;
    },
  },
  owns: ({ rules }) => [...rules.map((rule) => absentThing('firewall rule', textOf(rule))), firewallThing()],
  check: ({ rules }, host) =>
    check(host, (firewall) => firewall.remove(rules), [
      'no such rule is in',
      'remove the rule from',
      'removed the rule from',
    ]),
});

export const firewallEnabled = defineState({
  ...COMMON,
  name: 'firewall.enabled',
  summary: 'The firewall filters incoming traffic, now and after a reboot.',
  example: 'firewall:\n  firewall.enabled:\n    - incoming: deny\n',
  schema: z.strictObject({
    name: label,
    incoming: z.enum(ACTIONS).default('deny').describe('What happens to traffic that no rule matches.'),
  }),
  owns: ({ incoming }) => [firewallThing({ enabled: true, incoming })],
  check: ({ incoming }, host) =>
    check(host, (firewall) => firewall.enable(incoming), [
      `the default is to ${incoming} in`,
      `${incoming} other traffic in`,
      `set the default to ${incoming} in`,
    ]),
});

export const firewallDisabled = defineState({
  ...COMMON,
  name: 'firewall.disabled',
  summary: "ufw, firewalld and tssh's nftables table filter nothing. Their rules stay saved.",
  example: 'firewall:\n  firewall.disabled: []\n',
  schema: z.strictObject({ name: label }),
  owns: () => [firewallThing({ enabled: false })],
  check: (_, host) =>
    check(host, (firewall) => firewall.disable(), ['tssh filters nothing through', 'disable', 'disabled']),
});
