import { didYouMean } from '../input/did-you-mean.js';
import { countMemberships, MOST_PROBLEMS, type Declarations, type GroupDeclaration } from './declarations.js';
import { indexNames, parsePattern, type Pattern } from './pattern.js';

interface Membership {
  /** Each group's hosts, in inventory order. */
  readonly hostsOf: ReadonlyMap<string, readonly string[]>;
  /** Each host's groups: first those under `groups`, in written order, then those that only hosts mention. */
  readonly groupsOf: ReadonlyMap<string, readonly string[]>;
}

export function resolveMembership(declared: Declarations): Membership {
  const find = indexNames([...declared.hosts.keys()]);
  const members = new Map<string, string[]>();
  for (const [name, group] of declared.groups) members.set(name, listedHosts(name, group, find, declared));
  for (const [host, { groups }] of declared.hosts) for (const group of groups) append(members, group, host);

  const groupsOf = new Map<string, string[]>();
  for (const [group, hosts] of members) for (const host of new Set(hosts)) append(groupsOf, host, group);

  const hostsOf = new Map<string, string[]>([...members.keys()].map((group) => [group, []]));
  for (const host of declared.hosts.keys())
    for (const group of groupsOf.get(host) ?? []) append(hostsOf, group, host);
  return { hostsOf, groupsOf };
}

function append(lists: Map<string, string[]>, key: string, item: string): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

function listedHosts(
  name: string,
  group: GroupDeclaration,
  find: (pattern: Pattern) => string[],
  declared: Declarations,
): string[] {
  const included: string[][] = [];
  const excluded: string[][] = [];
  for (const { text, at } of group.patterns) {
    if (declared.problems.length >= MOST_PROBLEMS) break;
    const isExclusion = text.startsWith('!');
    const bare = isExclusion ? text.slice(1) : text;
    const subject = `${JSON.stringify(text)} in group ${JSON.stringify(name)}`;
    const pattern = patternOf(bare);
    if (typeof pattern === 'string') {
      declared.problems.push({ message: `${subject} ${pattern}.`, at });
      continue;
    }
    const found = find(pattern);
    countMemberships(pattern.names?.size ?? found.length, at, declared);
    (isExclusion ? excluded : included).push(found);
    // A glob may match no host yet, but a literal name that matches none is probably a typo.
    if (found.length === 0 && pattern.names) {
      const hint = didYouMean(bare, declared.hosts.keys()) || ' Add it under "hosts".';
      declared.problems.push({ message: `${subject} is not a host.${hint}`, at });
    }
  }
  if (excluded.length > 0 && excluded.length === group.patterns.length) {
    const message = `group ${JSON.stringify(name)} only leaves hosts out. List what to start from too, such as '*'.`;
    declared.problems.push({ message, at: group.patterns[0]?.at });
  }
  const left = new Set(excluded.flat());
  return included.flat().filter((host) => !left.has(host));
}

function patternOf(text: string): Pattern | string {
  if (text.startsWith('@')) return 'names a group, and groups do not nest. List its hosts or their pattern';
  if (/^[^{]*,/.test(text)) return 'holds a comma. Write a list, as in [web1, web2]';
  return parsePattern(text);
}
