import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { didYouMean } from '../input/did-you-mean.js';
import { InputError } from '../input/problem.js';
import type { Inventory, InventoryHost } from './host.js';
import { indexNames } from './pattern.js';
import { hasValue, parseTarget, unknownGroup, usesFacts, type Term } from './target.js';

const NAMES_SHOWN = 5;

/**
 * Returns the hosts that any of the targets selects, in inventory order. Throws if there are none. A term about facts
 * leaves no host out, because no facts are known here.
 */
export function selectHosts(inventory: Inventory, args: readonly string[], cwd: string): InventoryHost[] {
  if (args.length === 0)
    throw new InputError('target', { message: "no target was given. '*' names every host." });
  const hostsOf = termResolver(inventory);
  const selected = new Set<string>();
  const messages: string[] = [];

  for (const arg of args) {
    const names = resolveTarget(arg, inventory, hostsOf);
    if (typeof names === 'string')
      messages.push([names, shellExpansionHint([arg], cwd) ?? []].flat().join(' '));
    else for (const name of names) selected.add(name);
  }
  if (messages.length === 0 && selected.size === 0) {
    messages.push(`no host is left by ${args.map((arg) => JSON.stringify(arg)).join(' ')}.`);
  }
  if (messages.length > 0)
    throw new InputError(
      'target',
      messages.map((message) => ({ message })),
    );
  return [...inventory.hosts.values()].filter(({ name }) => selected.has(name));
}

const resolvers = new WeakMap<Inventory, (target: string) => readonly string[] | string>();

/**
 * Returns the names that a target in a state or a template selects, in inventory order, or a sentence that says what is
 * wrong with it. Every host of a fleet asks about the same targets, so the answers are kept.
 */
export function namesMatching(inventory: Inventory, target: string): readonly string[] | string {
  if (usesFacts(target))
    return `the target ${JSON.stringify(target)} is about facts, which only the command line and the top file can select by. Use a group or a var.`;
  let resolver = resolvers.get(inventory);
  if (!resolver) {
    const hostsOf = termResolver(inventory);
    const known = new Map<string, readonly string[] | string>();
    const places = new Map([...inventory.hosts.keys()].map((name, place) => [name, place]));
    const inOrder = (names: readonly string[]): string[] =>
      [...new Set(names)].sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
    resolver = (text) => {
      const names = known.get(text) ?? resolveTarget(text, inventory, hostsOf);
      if (!known.has(text)) known.set(text, typeof names === 'string' ? names : inOrder(names));
      return known.get(text) ?? names;
    };
    resolvers.set(inventory, resolver);
  }
  return resolver(target);
}

/**
 * Returns a warning if a target is also a file's name, as the shell may have expanded a pattern. Show it
 * after a successful selection too: a file named `web1` silently narrows an unquoted `web*` to one host.
 */
export function shellExpansionHint(args: readonly string[], cwd: string): string | undefined {
  const file = args.find((arg) => arg !== '' && existsSync(resolve(cwd, arg)));
  if (file === undefined) return undefined;
  return (
    `${JSON.stringify(file)} is also a file here, so the shell may have expanded an unquoted pattern. ` +
    "Put patterns in quotes, as in 'web*'."
  );
}

function termResolver({ hosts, groups }: Inventory): (term: Term) => Set<string> {
  const findHosts = indexNames([...hosts.keys()]);
  const findGroups = indexNames([...groups.keys()]);
  return (term) => {
    const { subject, pattern, role } = term;
    if (subject === 'name') return new Set(findHosts(pattern));
    if (subject === 'group') return new Set(findGroups(pattern).flatMap((group) => groups.get(group) ?? []));
    if (subject === 'facts') return new Set(role === 'not' ? [] : hosts.keys());
    return new Set([...hosts.values()].filter(({ vars }) => hasValue(term, vars)).map(({ name }) => name));
  };
}

/** Returns the names that one argument selects, or a sentence that says what is wrong with it. */
function resolveTarget(
  arg: string,
  inventory: Inventory,
  hostsOf: (term: Term) => Set<string>,
): string[] | string {
  const terms = parseTarget(arg);
  if (typeof terms === 'string') return terms;
  const resolved = terms.map((term) => ({ ...term, hosts: hostsOf(term) }));
  const unmatched = resolved.find(({ role, hosts }) => role !== 'not' && hosts.size === 0);
  const flaw = unknownGroup(terms, inventory) ?? (unmatched && noMatch(unmatched, inventory));
  if (flaw) return flaw;
  const filters = resolved.filter(({ role }) => role !== 'add');
  return resolved
    .flatMap(({ role, hosts }) => (role === 'add' ? [...hosts] : []))
    .filter((name) => filters.every(({ role, hosts }) => hosts.has(name) === (role === 'and')));
}

function noMatch({ subject, text }: Term, { hosts, groups }: Inventory): string {
  const isGroup = subject === 'group';
  const stem = `no host matches ${JSON.stringify(isGroup ? `@${text}` : text)}.`;
  if (hosts.size === 0) return `${stem} The inventory has no hosts.`;
  if (subject === 'vars') return `${stem} "tssh hosts" lists their vars.`;
  if (isGroup) return groups.has(text) ? `${stem} That group is empty.` : stem;
  if (groups.has(text)) return `${stem} For the group of that name, write @${text}.`;
  if (text === 'all') return `${stem} For every host, write '*'.`;
  if (text.includes('=')) return `${stem} To compare a value, write vars.${text} or facts.${text}.`;
  const parts = text.split(':').map((part) => /^([&!]?)(.*)$/s.exec(part) ?? []);
  if (parts.length > 1 && parts.some(([, , name = '']) => name === 'all' || groups.has(name))) {
    const termOf = (name: string): string => (groups.has(name) ? `@${name}` : name === 'all' ? '*' : name);
    const terms = parts.map(([, sign = '', name = '']) => sign + termOf(name));
    return `${stem} Commas join the parts of a target: write '${terms.join(',')}'.`;
  }
  const names = [...hosts.keys()];
  const rest = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return (
    stem + (didYouMean(text, names) || ` The inventory has ${names.slice(0, NAMES_SHOWN).join(', ')}${rest}.`)
  );
}
