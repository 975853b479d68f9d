import type { Host } from '../../../platform/api/host.js';
import type { Command, RunCommand } from '../../../platform/api/operation.js';
import { HostError } from '../../../platform/api/probe.js';
import { joined, NO_EDIT, outputOf, startAtBoot, type Edit, type Firewall } from './firewall.js';
import { isIpv6, trafficOf, type Rule } from './rules.js';
import { ANY_4, ANY_6, entriesIn, type Entry } from './ufw-status.js';

const NOT_FOUND = 127;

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
  const [{ exitCode, stdout: status, stderr }, ipv6, enabled] = await Promise.all([
    host.query(['ufw', 'status', 'verbose']),
    host.query(['grep', '-qiE', '^IPV6="?yes', '/etc/default/ufw']),
    host.query(['grep', '-qiE', '^ENABLED="?yes', '/etc/ufw/ufw.conf']),
  ]);
  // To take this for an inactive ufw would put the rules into tssh's table, while ufw goes on dropping their packets.
  if (exitCode !== 0 && exitCode !== NOT_FOUND && enabled.exitCode === 0)
    throw new HostError(`ufw is enabled, but "ufw status" failed: ${stderr.trim().slice(-1000)}`);
  if (!status.startsWith('Status: active')) return undefined;
  const entries = entriesIn(status);
  const hasIpv6 = ipv6.exitCode === 0;
  const sourcesOf = ({ from }: Rule): string[] => (from ? [from] : hasIpv6 ? [ANY_4, ANY_6] : [ANY_4]);
  const entriesFor = (rule: Rule): Entry[] =>
    entries.filter((entry) => samePort(entry, rule) && sourcesOf(rule).includes(entry.from));

  async function add(rule: Rule): Promise<Edit> {
    if (!hasIpv6 && isIpv6(rule.from ?? ''))
      throw new HostError(`ufw takes no rule for ${trafficOf(rule)}. Set IPV6=yes in /etc/default/ufw.`);
    const found = entriesFor(rule);
    const wrong = found.filter((entry) => entry.action !== rule.action || entry.isShadowed);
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
