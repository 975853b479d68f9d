import type { z } from 'zod';
import { bind, describeNode } from '../input/schema/bind.js';
import { formatCount, LIMITS } from '../input/limits.js';
import { didYouMean } from '../input/did-you-mean.js';
import type { Entry, Node } from '../input/node.js';
import { InputError, type Origin, type Problem } from '../input/problem.js';
import { Secret } from '../secrets/index.js';
import { nameFlaw } from './names.js';
import { expandRanges, RANGE_FORMS } from './range.js';
import { defaultsSchema, groupSchema, hostSchema, type Layer } from './settings.js';
import { checkTags, holdsTags } from './tags.js';

type LayerMaker = (layer: Layer) => Layer;

interface HostDeclaration {
  readonly at: Origin;
  readonly layers: readonly Layer[];
  readonly groups: readonly string[];
}

export interface GroupDeclaration {
  readonly layers: readonly Layer[];
  readonly patterns: readonly { readonly text: string; readonly at: Origin }[];
}

/** The contents of all inventory files, with groups and hosts in the order of their first mention. */
export interface Declarations {
  readonly defaults: Layer[];
  readonly groups: Map<string, GroupDeclaration>;
  readonly hosts: Map<string, HostDeclaration>;
  readonly problems: Problem[];
  readonly warnings: Problem[];
  memberships: number;
}

export const SECTIONS = ['defaults', 'groups', 'hosts'];
/** Limits the problems that are collected, because finding a suggestion for each is slow. */
export const MOST_PROBLEMS = 200;

/** Adds the contents of one inventory file to `into`. */
export function declare(file: Node, into: Declarations, mayHaveTags: boolean): void {
  if (mayHaveTags) checkTags(file, into);
  const layerOf: LayerMaker = (layer) =>
    mayHaveTags && layer.vars && holdsTags(layer.vars) ? { ...layer, hasTags: true } : layer;
  for (const [section, { keyAt, node }] of entriesOf(
    file,
    'an inventory file',
    'defaults, groups and hosts',
    into,
  )) {
    if (section === 'defaults') {
      const { vars, ...settings } = bindSettings(node, defaultsSchema, 'defaults', into) ?? {};
      into.defaults.push(layerOf({ level: 'defaults', settings, vars, node }));
    } else if (section === 'groups') {
      for (const [name, entry] of entriesOf(node, '"groups"', 'names, each with a colon and no "-"', into))
        declareGroup(name, entry, into, layerOf);
    } else if (section === 'hosts') {
      for (const [name, entry] of entriesOf(node, '"hosts"', 'names, each with a colon and no "-"', into))
        declareHosts(name, entry, into, layerOf);
    } else {
      const hint = didYouMean(section, SECTIONS) || ' Settings and vars go under defaults, groups or hosts.';
      into.problems.push({
        message: `an inventory has no section ${JSON.stringify(section)}.${hint}`,
        at: keyAt,
      });
    }
  }
}

function* entriesOf(
  node: Node,
  what: string,
  keys: string,
  { problems }: Declarations,
): Generator<[string, Entry]> {
  if (node.kind === 'map') {
    for (const entry of node.entries) if (problems.length < MOST_PROBLEMS) yield entry;
  } else if (!isNull(node)) {
    problems.push({ message: `${what} must be a map of ${keys}, not ${describeNode(node)}.`, at: node.at });
  }
}

const isNull = (node: Node): boolean =>
  node.kind === 'scalar' && !(node.scalar instanceof Secret) && node.scalar.value === null;

function bindSettings<Schema extends z.ZodType>(
  node: Node,
  schema: Schema,
  what: string,
  into: Declarations,
): z.output<Schema> | undefined {
  const bound = bind(withoutNulls(node), schema, { what, noun: 'setting' });
  if (bound.ok) return bound.value;
  into.problems.push(...bound.problems.slice(0, MOST_PROBLEMS));
  return undefined;
}

/** Drops settings that are null. A script that prints `user: null` means no user, not one named "null". */
function withoutNulls(node: Node): Node {
  if (node.kind !== 'map') return node;
  const isUnset = ([key, entry]: [string, Entry]): boolean =>
    isNull(entry.node) && Object.hasOwn(defaultsSchema.shape, key);
  return { ...node, entries: new Map([...node.entries].filter((entry) => !isUnset(entry))) };
}

function declareGroup(name: string, { keyAt, node }: Entry, into: Declarations, layerOf: LayerMaker): void {
  const what = `group ${JSON.stringify(name)}`;
  const flaw = nameFlaw(name);
  if (flaw) into.problems.push({ message: `the name of ${what} ${flaw}.`, at: keyAt });
  const children = node.kind === 'map' ? node.entries.get('children') : undefined;
  if (children) {
    const message = `${what} has no setting "children". List other groups among its hosts, as in hosts: ['@web', '@db'].`;
    into.problems.push({ message, at: children.keyAt });
  }
  const { hosts, vars, ...settings } =
    (children ? undefined : bindSettings(node, groupSchema, what, into)) ?? {};
  const listed = node.kind === 'map' ? node.entries.get('hosts')?.node : undefined;
  const placeOf = (index: number): Origin =>
    (listed?.kind === 'list' ? listed.items[index] : listed)?.at ?? keyAt;
  const earlier = into.groups.get(name);
  into.groups.set(name, {
    layers: [...(earlier?.layers ?? []), layerOf({ level: 'group', group: name, settings, vars, node })],
    patterns: hosts?.map((text, index) => ({ text, at: placeOf(index) })) ?? earlier?.patterns ?? [],
  });
}

function declareHosts(
  written: string,
  { keyAt, node }: Entry,
  into: Declarations,
  layerOf: LayerMaker,
): void {
  const what = `host ${JSON.stringify(written)}`;
  const expansion = expandRanges(written);
  const names = 'names' in expansion ? expansion.names : [];
  const flaw = 'flaw' in expansion ? expansion.flaw : hostNameFlaw(names[0] ?? '');
  if (flaw) into.problems.push({ message: `the name of ${what} ${flaw}.`, at: keyAt });
  const { groups, vars, ...settings } = bindSettings(node, hostSchema, what, into) ?? {};
  if (flaw) return;

  const layer = layerOf({ level: 'host', settings, vars, node });
  const fresh: HostDeclaration = { at: keyAt, layers: [layer], groups: groups ?? [] };
  for (const name of names) {
    const earlier = into.hosts.get(name);
    into.hosts.set(
      name,
      earlier ? { ...earlier, layers: [...earlier.layers, layer], groups: groups ?? earlier.groups } : fresh,
    );
  }
  if (into.hosts.size > LIMITS.hosts) {
    const message = `the inventory has more than the limit of ${formatCount(LIMITS.hosts)} hosts.`;
    throw new InputError('inventory', { message, at: keyAt });
  }
  countMemberships(names.length * (1 + (groups?.length ?? 0)), keyAt, into);
}

/**
 * Adds to the count of hosts in ranges and groups, and throws at the limit. A few lines can expand to
 * millions.
 */
export function countMemberships(count: number, at: Origin | undefined, into: Declarations): void {
  into.memberships += count;
  if (into.memberships <= LIMITS.memberships) return;
  const message = `ranges and groups take in hosts more than the limit of ${formatCount(LIMITS.memberships)} times.`;
  throw new InputError('inventory', { message, at });
}

function hostNameFlaw(name: string): string | undefined {
  if (/[[\]]/.test(name)) return `has a bad range. ${RANGE_FORMS}`;
  if (/[*?]/.test(name))
    return 'is a pattern. To give settings to the hosts that match it, list it in a group';
  return nameFlaw(name);
}
