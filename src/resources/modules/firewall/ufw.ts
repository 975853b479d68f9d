import type { Host } from '../../../platform/api/host.js';
import type { Command, RunCommand } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { joined, NO_EDIT, outputOf, startAtBoot, type Edit, type Firewall } from './firewall.js';
import { isIpv6, networkIn, trafficOf, type Rule } from './rules.js';

/** ufw keeps a list of rules for each family, so its rules always have a source. It also has the action `limit`. */
interface Entry extends Omit<Rule, 'action'> {
  readonly action: string;
  readonly from: string;
}

const [ANY_4, ANY_6] = ['0.0.0.0/0', '::/0'];

/** A line of `ufw status verbose`. Rules for an interface, an application or a destination do not match. */
const LINE =
  /^(?:Anywhere|([\d:]+)\/(tcp|udp))( \(v6\))? +([A-Z]+) IN +(\S+)(?: \(v6\))?(?: +\(log(?:-all)?\))? *(?:#.*)?$/gm;

const entriesIn = (status: string): Entry[] =>
  [...status.matchAll(LINE)].flatMap(([, port, protocol, v6, action = '', source = '']) => {
    const from = source === 'Anywhere' ? (v6 ? ANY_6 : ANY_4) : networkIn(source);
    return from ? [{ action: action.toLowerCase(), port: port?.replace(':', '-'), protocol, from }] : [];
  });

function wordsOf({ action, port, protocol = '', from }: Entry): string[] {
  const ports = port === undefined ? [] : ['port', port.replace('-', ':'), 'proto', protocol];
  return [action, 'from', from, 'to', 'any', ...ports];
}

const ufw = (words: readonly string[], undo: Command): RunCommand => ({
  kind: 'run',
  command: ['ufw', ...words],
  undo,
});

/** ufw takes the first rule that matches, so those that refuse go first. */
const adding = (entry: Entry): RunCommand =>
  ufw([...(entry.action === 'allow' ? [] : ['prepend']), ...wordsOf(entry)], {
    command: ['ufw', 'delete', ...wordsOf(entry)],
  });

/** Adding the rule again would put it in another place, so the undo puts ufw's whole list back. */
async function deleting(entry: Entry, host: Host): Promise<RunCommand> {
  const file = `/etc/ufw/user${isIpv6(entry.from) ? '6' : ''}.rules`;
  return ufw(['delete', ...wordsOf(entry)], {
    command: ['sh', '-c', 'cat >"$1" && ufw reload', 'ufw', file],
    stdin: await outputOf(host, 'cat', file),
  });
}

const samePort = (one: Entry, other: Omit<Rule, 'action'>): boolean =>
  one.port === other.port && one.protocol === other.protocol;

/** Undefined unless ufw is active. */
export async function readUfw(host: Host): Promise<Firewall | undefined> {
  const [{ stdout: status }, ipv6] = await Promise.all([
    host.query(['ufw', 'status', 'verbose']),
    host.query(['grep', '-qiE', '^IPV6="?yes', '/etc/default/ufw']),
  ]);
  if (!status.startsWith('Status: active')) return undefined;
  const entries = entriesIn(status);
  const hasIpv6 = ipv6.exitCode === 0;
  const sourcesOf = ({ from }: Rule): string[] => (from ? [from] : hasIpv6 ? [ANY_4, ANY_6] : [ANY_4]);
  const entriesFor = (rule: Rule): Entry[] =>
    entries.filter((entry) => samePort(entry, rule) && sourcesOf(rule).includes(entry.from));

  /** Whether a rule that refuses comes after one that allows its port to all, and so does nothing. */
  const isShadowed = (entry: Entry): boolean =>
    entry.action !== 'allow' &&
    entries
      .slice(0, entries.indexOf(entry))
      .some(
        (each) =>
          each.action === 'allow' &&
          samePort(each, entry) &&
          each.from === (isIpv6(entry.from) ? ANY_6 : ANY_4),
      );

  async function add(rule: Rule): Promise<Edit> {
    if (!hasIpv6 && isIpv6(rule.from ?? ''))
      throw new HostError(`ufw takes no rule for ${trafficOf(rule)}. Set IPV6=yes in /etc/default/ufw.`);
    const found = entriesFor(rule);
    const wrong = found.filter((entry) => entry.action !== rule.action || isShadowed(entry));
    const missing = sourcesOf(rule).filter(
      (from) => !found.some((each) => each.from === from && !wrong.includes(each)),
    );
    if (wrong.length + missing.length === 0) return NO_EDIT;
    return {
      changes: { [trafficOf(rule)]: { old: wrong[0]?.action ?? null, new: rule.action } },
      operations: [
        ...(await Promise.all(wrong.map((entry) => deleting(entry, host)))),
        ...(missing.length > 1 ? ['any'] : missing).map((from) => adding({ ...rule, from })),
      ],
    };
  }

  async function remove(rule: Rule): Promise<Edit> {
    const found = entriesFor(rule).filter(({ action }) => action === rule.action);
    if (found.length === 0) return NO_EDIT;
    return {
      changes: { [trafficOf(rule)]: { old: rule.action, new: null } },
      operations: await Promise.all(found.map((entry) => deleting(entry, host))),
    };
  }

  const old = /^Default: (\w+) \(incoming\)/m.exec(status)?.[1] ?? 'deny';
  return {
    name: 'ufw',
    add: async (rules) => joined(...(await Promise.all(rules.map(add)))),
    remove: async (rules) => joined(...(await Promise.all(rules.map(remove)))),
    async enable(incoming) {
      const policy = {
        changes: { incoming: { old, new: incoming } },
        operations: [
          ufw(['default', incoming, 'incoming'], { command: ['ufw', 'default', old, 'incoming'] }),
        ],
      };
      return joined(old === incoming ? NO_EDIT : policy, await startAtBoot(host, 'ufw'));
    },
    disable: () =>
      Promise.resolve({
        changes: { incoming: { old, new: 'disabled' } },
        operations: [ufw(['disable'], { command: ['ufw', '--force', 'enable'] })],
      }),
  };
}
