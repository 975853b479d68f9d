// Converts the output of a dynamic inventory script for Ansible into tssh's inventory format.
import pLimit from 'p-limit';
import { InputError, type Origin } from '../input/problem.js';
import { isList, isMap, Scalar, type Value, type ValueMap } from '../input/value.js';
import { nameFlaw } from './names.js';

/**
 * Maps Ansible's variables to tssh's settings. If a host has two for one setting, the later one here wins.
 */
const SETTINGS = new Map(
  Object.entries({
    ansible_host: 'host',
    ansible_ssh_host: 'host',
    ansible_port: 'port',
    ansible_ssh_port: 'port',
    ansible_user: 'user',
    ansible_ssh_user: 'user',
    ansible_private_key_file: 'identity_file',
    ansible_ssh_private_key_file: 'identity_file',
    ansible_password: 'password',
    ansible_ssh_pass: 'password',
    ansible_ssh_password: 'password',
    ansible_become: 'sudo',
    ansible_become_password: 'sudo_password',
    ansible_become_pass: 'sudo_password',
    ansible_sudo_pass: 'sudo_password',
  }),
);

const GROUP_KEYS = ['hosts', 'vars', 'children'];
const PARALLEL_LOOKUPS = 8;

interface Group {
  readonly hosts: readonly string[];
  readonly children: readonly string[];
  readonly vars: Value | undefined;
}

/**
 * Whether a script's output is in Ansible's format, which has groups at the top level instead of sections.
 */
export function isAnsibleList(listed: ValueMap): boolean {
  const isGroup = (value: Value): boolean =>
    isList(value) || (isMap(value) && (isList(value.get('hosts')) || isList(value.get('children'))));
  const others = [...listed].filter(([key]) => !['defaults', 'groups', 'hosts'].includes(key));
  return listed.has('_meta') || listed.has('all') || others.some(([, value]) => isGroup(value));
}

/**
 * Converts the output of `--list`. If it has no `_meta`, `askAbout` runs the script with `--host` for each
 * host.
 */
export async function fromAnsible(
  listed: ValueMap,
  askAbout: (host: string) => Promise<ValueMap>,
  at: Origin,
): Promise<ValueMap> {
  const groups = new Map(
    [...listed].flatMap(([name, value]) =>
      name === '_meta' ? [] : [[name, groupOf(name, value, at)] as const],
    ),
  );
  const depths = new Map<string, number>();
  const groupsOf = new Map<string, Set<string>>();
  const visit = (name: string, above: readonly string[]): void => {
    if (above.includes(name))
      throw new InputError('inventory', { message: `group ${JSON.stringify(name)} is its own child.`, at });
    depths.set(name, Math.max(depths.get(name) ?? 0, above.length));
    const { hosts = [], children = [] } = groups.get(name) ?? {};
    for (const host of hosts) groupsOf.set(host, new Set([...(groupsOf.get(host) ?? []), ...above, name]));
    for (const child of children) visit(child, [...above, name]);
  };
  for (const name of groups.keys()) visit(name, name === 'all' ? [] : ['all']);

  const meta = listed.get('_meta');
  const known = isMap(meta) ? meta.get('hostvars') : undefined;
  // Never pass an invalid name to the script, which might read it as an option. It is reported later.
  const varsOf = async (host: string): Promise<Value | undefined> =>
    isMap(known) || nameFlaw(host) ? (known as ValueMap | undefined)?.get(host) : askAbout(host);
  const hosts = await pLimit(PARALLEL_LOOKUPS).map(
    groupsOf,
    async ([host, names]): Promise<[string, Value]> => {
      const own = [...names].filter(isNamed).map((name) => Scalar.of(name));
      return [host, settingsOf(await varsOf(host)).set('groups', own)];
    },
  );
  // As in Ansible, a child group's vars override its parent's. At equal depth, the name that sorts last wins.
  const ordered = [...depths]
    .filter(([name]) => isNamed(name))
    .sort(([a, first], [b, second]) => first - second || (a < b ? -1 : 1));
  return new Map<string, Value>([
    ['defaults', settingsOf(groups.get('all')?.vars)],
    ['groups', new Map(ordered.map(([name]) => [name, settingsOf(groups.get(name)?.vars)]))],
    ['hosts', new Map(hosts)],
  ]);
}

const isNamed = (group: string): boolean => group !== 'all';

function groupOf(name: string, value: Value, at: Origin): Group {
  const refuse = (): never => {
    const message = `group ${JSON.stringify(name)} must be a list of hosts, or a map with lists "hosts" and "children" and a map "vars".`;
    throw new InputError('inventory', { message, at });
  };
  const names = (list: Value = []): string[] =>
    isList(list) ? list.map((item) => (item instanceof Scalar ? item.text : refuse())) : refuse();
  if (!isMap(value)) return { hosts: names(value), children: [], vars: undefined };
  if (value.size > 0 && !GROUP_KEYS.some((key) => value.has(key))) refuse();
  return {
    hosts: names(value.get('hosts')),
    children: names(value.get('children')),
    vars: value.get('vars'),
  };
}

/** Turns Ansible's connection variables into settings, and leaves the others as vars. */
function settingsOf(vars: Value | undefined): Map<string, Value> {
  if (!isMap(vars)) return new Map(vars === undefined ? [] : [['vars', vars]]);
  const connection = vars.get('ansible_connection');
  const settings = new Map<string, Value>([
    ['vars', new Map([...vars].filter(([name]) => !SETTINGS.has(name)))],
  ]);
  for (const [name, setting] of SETTINGS) {
    const value = vars.get(name);
    if (value !== undefined) settings.set(setting, value);
  }
  if (connection instanceof Scalar && connection.text === 'local') settings.set('transport', connection);
  return settings;
}
