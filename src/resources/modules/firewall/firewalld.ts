import type { Host } from '../../../platform/api/host.js';
import type { Changes } from '../../api/verdict.js';
import { joined, NO_EDIT, outputOf, startAtBoot, type Edit, type Firewall } from './firewall.js';
import { ACTIONS, isIpv6, trafficOf, type Action, type Rule } from './rules.js';
import {
  commandsFor,
  holds,
  readZone,
  RELOAD,
  settingTarget,
  type Configuration,
  type Item,
  type Zone,
} from './zone.js';

const VERDICTS = { allow: 'accept', deny: 'drop', reject: 'reject' } as const;

/**
 * The targets that satisfy `incoming`, of which tssh sets the first. `default` rejects all but ICMP. `DROP` is never
 * set, because it also drops the ICMP without which IPv6 finds no neighbour.
 */
const TARGETS: Readonly<Record<Action, readonly [string, ...string[]]>> = {
  allow: ['ACCEPT'],
  deny: ['default', 'REJECT', 'DROP'],
  reject: ['default', 'REJECT'],
};

/**
 * A range is a rich rule, unless the zone already lists it among its ports. firewalld merges a range of ports with all
 * that it overlaps, so the removal of one step's rule would close ports of another.
 */
function itemIn(within: readonly Configuration[], { action, port, protocol = '', from }: Rule): Item {
  if (action === 'allow' && port && !from) {
    const value = `${port}/${protocol}`;
    const isListed = within.some(({ items }) => items.some((item) => item.value === value));
    if (isListed || !port.includes('-')) return { kind: 'port', value };
  }
  const source = from && `family="${isIpv6(from) ? 'ipv6' : 'ipv4'}" source address="${from}"`;
  const words = ['rule', source, port && `port port="${port}" protocol="${protocol}"`, VERDICTS[action]];
  return { kind: 'rich-rule', value: words.filter(Boolean).join(' ') };
}

export async function isFirewalldActive(host: Host): Promise<boolean> {
  // The service manager answers much sooner than firewall-cmd, which waits for a daemon that is not there.
  return (
    (await host.hasProgram('firewall-cmd')) && (await host.services().status('firewalld')).state === 'running'
  );
}

/** The zone of the interface that has the default route. An interface that is in no zone gets the default one. */
async function outerZone(host: Host): Promise<Zone> {
  const [standard, routes] = await Promise.all([
    readZone(host),
    host.query(['ip', 'route', 'show', 'default']),
  ]);
  const value = / dev (\S+)/.exec(routes.stdout)?.[1];
  if (value === undefined || holds(standard.runtime, { kind: 'interface', value })) return standard;
  const active = await outputOf(host, 'firewall-cmd', '--get-active-zones');
  const [, name] =
    [...active.matchAll(/^(\S+).*\n +interfaces: (.*)/gm)].find(([, , list = '']) =>
      list.split(' ').includes(value),
    ) ?? [];
  return name === undefined ? standard : readZone(host, name);
}

/** Undefined unless firewalld is active. */
export async function readFirewalld(host: Host): Promise<Firewall | undefined> {
  if (!(await isFirewalldActive(host))) return undefined;
  const { name, runtime, permanent } = await outerZone(host);
  const both = [runtime, permanent];
  const itemOf = (rule: Rule): Item => itemIn(both, rule);
  const isListed = (rule: Rule): boolean => both.some((each) => holds(each, itemOf(rule)));

  function edit(added: readonly Rule[], removed: readonly Rule[]): Edit {
    const changes: Record<string, Changes> = {};
    for (const rule of removed) changes[trafficOf(rule)] = { old: rule.action, new: null };
    for (const rule of added)
      changes[trafficOf(rule)] = { old: changes[trafficOf(rule)]?.['old'] ?? null, new: rule.action };
    const operations = both.flatMap((each) => [
      ...commandsFor('add', added.map(itemOf), each),
      ...commandsFor('remove', removed.map(itemOf), each),
    ]);
    return { changes, operations };
  }

  /** A port that is only part of an allowed range stays in it: the rule that refuses it comes first. */
  const rivalsOf = (rule: Rule): Rule[] =>
    ACTIONS.filter((action) => action !== rule.action)
      .map((action) => ({ ...rule, action }))
      .filter((rival) => both.some(({ items }) => items.some(({ value }) => value === itemOf(rival).value)));

  return {
    name: `firewalld's zone ${name}`,
    add(rules) {
      const due = rules.filter(
        (rule) => rivalsOf(rule).length > 0 || !both.every((each) => holds(each, itemOf(rule))),
      );
      return Promise.resolve(edit(due, due.flatMap(rivalsOf)));
    },
    remove: (rules) => Promise.resolve(edit([], rules.filter(isListed))),
    async enable(incoming) {
      const targets = TARGETS[incoming];
      const wrong = both.find(({ target }) => !targets.includes(target));
      const target = wrong && {
        changes: { target: { old: wrong.target, new: targets[0] } },
        operations: [settingTarget(permanent, targets[0]), RELOAD],
      };
      return joined(target ?? NO_EDIT, await startAtBoot(host, 'firewalld'));
    },
    disable: async () => ({
      changes: { firewalld: { old: 'running', new: 'stopped' } },
      operations: await host.services().operations(['stop', 'disable'], 'firewalld'),
    }),
  };
}
