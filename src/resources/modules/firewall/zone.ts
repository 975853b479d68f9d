// A zone of firewalld. It has a runtime and a permanent configuration. tssh changes both alike, because a reload would
// drop what other programs, such as fail2ban, have added at runtime.
import type { Host } from '../../../platform/api/host.js';
import type { RunCommand } from '../../../platform/api/operation.js';
import { outputOf } from './firewall.js';

/** For each kind of item, as `firewall-cmd --add-KIND` names it, its heading in `--list-all`. */
const HEADINGS = {
  port: 'ports',
  service: 'services',
  'icmp-block': 'icmp-blocks',
  'forward-port': 'forward-ports',
  interface: 'interfaces',
  source: 'sources',
  'rich-rule': 'rich rules',
  masquerade: 'masquerade',
} as const;

export interface Item {
  readonly kind: keyof typeof HEADINGS;
  /** As firewall-cmd takes it. It is `yes` for masquerade. */
  readonly value: string;
}

export interface Configuration {
  /** The options that select it. */
  readonly options: readonly string[];
  readonly target: string;
  readonly items: readonly Item[];
}

export interface Zone {
  readonly name: string;
  readonly runtime: Configuration;
  readonly permanent: Configuration;
}

export const firewallCmd = (...args: readonly string[]): { command: string[] } => ({
  command: ['firewall-cmd', ...args],
});

/** Makes the permanent configuration the runtime one, and does so again once a revert has restored that. */
export const RELOAD: RunCommand = {
  kind: 'run',
  ...firewallCmd('--reload'),
  replay: firewallCmd('--reload'),
};

function configurationIn(listing: string, options: readonly string[]): Configuration {
  const under = (heading: string): string =>
    new RegExp(`^  ${heading}:(.*(?:\n\t.*)*)`, 'm').exec(listing)?.[1]?.trim() ?? '';
  const items = (Object.keys(HEADINGS) as Item['kind'][]).flatMap((kind) =>
    under(HEADINGS[kind])
      .split(kind === 'rich-rule' ? /\s*\n\t/ : /\s+/)
      .filter((value) => value !== '' && (kind !== 'masquerade' || value === 'yes'))
      .map((value) => ({ kind, value })),
  );
  return { options, target: under('target').replaceAll('%', ''), items };
}

/** Reads a zone that exists. Without a name, that is the default zone. */
export async function readZone(host: Host, given?: string, onlyPermanent = false): Promise<Zone> {
  const list = (...options: readonly string[]): Promise<string> =>
    outputOf(
      host,
      'firewall-cmd',
      ...options,
      ...(given === undefined ? [] : [`--zone=${given}`]),
      '--list-all',
    );
  const [runtime, permanent] = await Promise.all([onlyPermanent ? '' : list(), list('--permanent')]);
  const name = given ?? /^\S*/.exec(runtime)?.[0] ?? '';
  return {
    name,
    runtime: configurationIn(runtime, [`--zone=${name}`]),
    permanent: configurationIn(permanent, ['--permanent', `--zone=${name}`]),
  };
}

/** firewalld lists a rich rule with its own quotes and order. Each attribute belongs to the word before it. */
function richRuleKey(text: string): string {
  let element = '';
  const words = [...text.matchAll(/([^\s=]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?/g)].map(
    ([, word = '', double, single, bare]) => {
      const value = double ?? single ?? bare;
      if (word === 'priority' && value === '0') return '';
      if (word === 'family' || word === 'priority') return `${word}=${value ?? ''}`;
      if (value !== undefined) return `${element} ${word}=${value}`;
      if (word.toLowerCase() === 'not') return `${element} not`;
      return (element = word);
    },
  );
  return words.filter(Boolean).sort().join('\n');
}

/** Whether a configuration that lists `listed` has `item`. firewalld merges a port into a range that holds it. */
export function covers(listed: Item, item: Item): boolean {
  if (listed.kind !== item.kind) return false;
  if (item.kind === 'rich-rule') return richRuleKey(listed.value) === richRuleKey(item.value);
  if (item.kind !== 'port' || listed.value === item.value) return listed.value === item.value;
  const [outer, inner] = [listed, item].map(({ value }) => {
    const [, low, high = low, protocol] = /^(\d+)(?:-(\d+))?\/(\w+)$/.exec(value) ?? [];
    return { low: Number(low), high: Number(high), protocol };
  });
  return (
    !!outer &&
    !!inner &&
    outer.protocol === inner.protocol &&
    outer.low <= inner.low &&
    inner.high <= outer.high
  );
}

export const holds = ({ items }: Configuration, item: Item): boolean =>
  items.some((each) => covers(each, item));

/** The commands that add items to a configuration or remove them, where that is needed. */
export function commandsFor(verb: 'add' | 'remove', items: readonly Item[], to: Configuration): RunCommand[] {
  const due = items.filter((item) => holds(to, item) === (verb === 'remove'));
  // firewall-cmd takes several items of one kind. It then succeeds if any does, so only the second check can tell.
  return [...new Set(due.map(({ kind }) => kind))].map((kind) => {
    const group = due.filter((item) => item.kind === kind);
    const call = (action: string): { command: string[] } =>
      firewallCmd(
        ...to.options,
        ...group.map(({ value }) => `--${action}-${kind}${kind === 'masquerade' ? '' : `=${value}`}`),
      );
    return { kind: 'run', ...call(verb), undo: call(verb === 'add' ? 'remove' : 'add') };
  });
}

/** A target can only be set in the permanent configuration, so `RELOAD` must follow. */
export const settingTarget = ({ options, target: old }: Configuration, target: string): RunCommand => ({
  kind: 'run',
  ...firewallCmd(...options, `--set-target=${target}`),
  undo: firewallCmd(...options, `--set-target=${old}`),
});
