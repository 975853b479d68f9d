import { didYouMean } from '../input/did-you-mean.js';
import { LIMITS } from '../input/limits.js';
import { InputError, type Origin } from '../input/problem.js';
import { countMemberships, MOST_PROBLEMS, type Declarations } from './declarations.js';
import { indexNames, parsePattern, type Pattern } from './pattern.js';

interface Membership {
  /** Each group's hosts, in inventory order. */
  readonly hostsOf: ReadonlyMap<string, readonly string[]>;
  /**
   * Each host's groups: first those under `groups`, in written order, then those that only hosts mention. A group
   * always comes before the groups that it holds.
   */
  readonly groupsOf: ReadonlyMap<string, readonly string[]>;
}

export function resolveMembership(declared: Declarations): Membership {
  const joined = new Map<string, string[]>([...declared.groups.keys()].map((group) => [group, []]));
  for (const [host, { groups }] of declared.hosts) for (const group of groups) append(joined, group, host);
  const { membersOf, outerGroups } = groupResolver(declared, joined);
  for (const group of joined.keys()) membersOf(group);

  const ordered = new Set<string>();
  const place = (group: string): void => {
    if (ordered.has(group)) return;
    for (const outer of outerGroups.get(group) ?? []) place(outer);
    ordered.add(group);
  };
  for (const group of joined.keys()) place(group);

  const groupsOf = new Map<string, string[]>();
  for (const group of ordered) for (const host of membersOf(group)) append(groupsOf, host, group);

  const hostsOf = new Map<string, string[]>([...joined.keys()].map((group) => [group, []]));
  for (const host of declared.hosts.keys())
    for (const group of groupsOf.get(host) ?? []) append(hostsOf, group, host);
  return { hostsOf, groupsOf };
}

function append(lists: Map<string, string[]>, key: string, item: string): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** `joined` has every group, with the hosts whose own `groups` name it. */
function groupResolver(
  declared: Declarations,
  joined: ReadonlyMap<string, readonly string[]>,
): { membersOf: (group: string) => readonly string[]; outerGroups: ReadonlyMap<string, readonly string[]> } {
  const findHosts = indexNames([...declared.hosts.keys()]);
  const findGroups = indexNames([...joined.keys()]);
  const resolved = new Map<string, readonly string[]>();
  const heights = new Map<string, number>();
  const outerGroups = new Map<string, string[]>();
  const underWay: string[] = [];

  function membersOf(group: string): readonly string[] {
    let members = resolved.get(group);
    if (members) return members;
    underWay.push(group);
    members = [...new Set([...listedHosts(group), ...(joined.get(group) ?? [])])];
    underWay.pop();
    resolved.set(group, members);
    return members;
  }

  function innerHosts(outer: string, inner: string, at: Origin): readonly string[] {
    if (underWay.includes(inner)) {
      const circle = [...underWay.slice(underWay.indexOf(inner)), inner].map((name) => `@${name}`);
      const message = `these groups hold each other in a circle: ${circle.join(' -> ')}.`;
      throw new InputError('inventory', { message, at });
    }
    const members = underWay.length > LIMITS.groupDepth ? undefined : membersOf(inner);
    const height = Math.max(heights.get(outer) ?? 0, (heights.get(inner) ?? 0) + 1);
    if (!members || height > LIMITS.groupDepth) throw nestedTooDeep(at);
    heights.set(outer, height);
    countMemberships(1 + members.length, at, declared);
    return members;
  }

  function listedHosts(name: string): string[] {
    const patterns = declared.groups.get(name)?.patterns ?? [];
    const included: string[][] = [];
    const excluded: string[][] = [];
    for (const { text, at } of patterns) {
      if (declared.problems.length >= MOST_PROBLEMS) break;
      const [, isExclusion, isGroup, bare = ''] = /^(!?)(@?)(.*)$/s.exec(text) ?? [];
      const subject = `${JSON.stringify(text)} in group ${JSON.stringify(name)}`;
      const pattern = patternOf(bare);
      if (typeof pattern === 'string') {
        declared.problems.push({ message: `${subject} ${pattern}.`, at });
        continue;
      }
      // A glob such as `@web*` in the group `web` means the other groups.
      const found = isGroup
        ? findGroups(pattern).filter((group) => pattern.names ?? group !== name)
        : findHosts(pattern);
      countMemberships(pattern.names?.size ?? found.length, at, declared);
      const hosts = isGroup ? found.flatMap((inner) => innerHosts(name, inner, at)) : found;
      (isExclusion ? excluded : included).push(hosts);
      if (isGroup && !isExclusion) for (const inner of found) append(outerGroups, inner, name);
      // A glob may match nothing yet, but a literal name that matches nothing is probably a typo.
      if (found.length === 0 && pattern.names)
        declared.problems.push({ message: `${subject} ${unknownName(bare, Boolean(isGroup))}`, at });
    }
    if (excluded.length > 0 && excluded.length === patterns.length) {
      const message = `group ${JSON.stringify(name)} only leaves hosts out. List what to start from too, such as '*'.`;
      declared.problems.push({ message, at: patterns[0]?.at });
    }
    const left = new Set(excluded.flat());
    return included.flat().filter((host) => !left.has(host));
  }

  function unknownName(name: string, isGroup: boolean): string {
    if (isGroup) return `is not a group.${didYouMean(name, joined.keys())}`;
    if (joined.has(name)) return `is not a host. For the group of that name, write '@${name}'.`;
    return `is not a host.${didYouMean(name, declared.hosts.keys()) || ' Add it under "hosts".'}`;
  }

  return { membersOf, outerGroups };
}

export const nestedTooDeep = (at: Origin): InputError =>
  new InputError('inventory', {
    message: `groups are nested deeper than the limit of ${LIMITS.groupDepth} levels.`,
    at,
  });

function patternOf(text: string): Pattern | string {
  if (/^[^{]*,/.test(text)) return 'holds a comma. Write a list, as in [web1, web2]';
  return parsePattern(text);
}
