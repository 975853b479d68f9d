import { didYouMean } from '../input/did-you-mean.js';
import { fromJson, isList, isMap, Scalar, type Value } from '../input/value.js';
import { FACT_NAMES, type Facts } from '../platform/api/facts.js';
import type { Inventory, InventoryHost } from './host.js';
import { parsePattern, type Pattern } from './pattern.js';

/** One comma-separated part of a target. */
export interface Term {
  readonly role: 'add' | 'and' | 'not';
  /** What the pattern is compared with. */
  readonly subject: 'name' | 'group' | 'vars' | 'facts';
  /** For a var or a fact: its name, and the keys within it. */
  readonly path: readonly string[];
  /** Without its `&`, `!` or `@`. */
  readonly text: string;
  readonly pattern: Pattern;
}

type Matchable = Pick<InventoryHost, 'name' | 'groups' | 'vars'>;

/** Commas inside `{a,b}` belong to the glob. */
const TERM = /(?:\{[^{}]*\}|[^,])+/g;
const COMPARISON = /^(vars|facts)\.([^=]*)=(.*)$/s;
const PRIVATE_USE = 0xf0000;

/** A value may hold characters that a pattern for names may not. Both sides get stand-ins for those. */
const withStandIns = (text: string): string =>
  text.replace(/[\s()|\\"/@&:]|^!|^$/g, (mark) =>
    String.fromCodePoint(PRIVATE_USE + (mark.codePointAt(0) ?? 0)),
  );

function parseTerm(written: string): Term | string {
  const [, sign, at, text = ''] = /^([&!]?)(@?)(.*)$/s.exec(written) ?? [];
  const role = sign === '&' ? 'and' : sign === '!' ? 'not' : 'add';
  const [, source, name = '', value = ''] = (at ? undefined : COMPARISON.exec(text)) ?? [];
  const pattern = parsePattern(source ? withStandIns(value) : text);
  if (typeof pattern === 'string') return pattern;
  if (!source) return { role, subject: at ? 'group' : 'name', path: [], text, pattern };
  if (name.endsWith('!')) return `has "!=". Write '*,!${source}.${name.slice(0, -1)}=${value}'`;
  const path = name.split('.');
  if (path.includes('') || /\s/.test(name) || value.startsWith('='))
    return `must have the form ${source}.NAME=VALUE`;
  const [fact = ''] = path;
  if (source === 'facts' && !FACT_NAMES.some((known) => known === fact))
    return `names no fact.${didYouMean(fact, FACT_NAMES)} "tssh facts" lists them`;
  return { role, subject: source === 'vars' ? 'vars' : 'facts', path, text, pattern };
}

/** Returns the terms of a target, or a sentence that says what is wrong with it. */
export function parseTarget(expression: string): Term[] | string {
  const terms: Term[] = [];
  for (const part of expression.match(TERM) ?? []) {
    const written = part.trim();
    if (written === '') continue;
    const term = parseTerm(written);
    if (typeof term === 'string') return `the target ${JSON.stringify(written)} ${term}.`;
    terms.push(term);
  }
  if (terms.length === 0) return "a target is empty. Name a host, a pattern such as 'web*', or a @group.";
  if (terms.some(({ role }) => role === 'add')) return terms;
  // A lone `!web3` is refused. If it meant "all but web3", the arguments `web* !web3` would select every
  // host, because arguments are joined as a union.
  return (
    `the target ${JSON.stringify(expression)} only narrows a selection. ` +
    `Join it to one with a comma, as in '*,${expression}'.`
  );
}

/** Whether the value at the term's path matches. A list matches if one of its items does. */
export function hasValue({ path, pattern }: Term, root: Value): boolean {
  const found = path.reduce<Value | undefined>(
    (value, key) => (isMap(value) ? value.get(key) : undefined),
    root,
  );
  return (isList(found) ? found : [found]).some(
    (item) =>
      item instanceof Scalar &&
      [item.text, String(item.value ?? '')].some((text) => pattern.matches(withStandIns(text))),
  );
}

function hits(term: Term, host: Matchable, facts: Facts | undefined): boolean | undefined {
  const { subject, pattern } = term;
  if (subject === 'name') return pattern.matches(host.name);
  if (subject === 'group') return host.groups.some(pattern.matches);
  return subject === 'vars' ? hasValue(term, host.vars) : facts && hasValue(term, fromJson(facts));
}

/** Caches parsed targets, because the top file tests the same few for every host. */
const parsed = new Map<string, Term[] | string>();

/**
 * Whether a target selects `host`. Undefined means that this depends on facts, and none were given. A malformed target
 * matches nothing, and `checkTarget` reports it.
 */
export function matchesTarget(expression: string, host: Matchable, facts?: Facts): boolean | undefined {
  const terms = parsed.get(expression) ?? parseTarget(expression);
  parsed.set(expression, terms);
  if (typeof terms === 'string') return false;
  const matches = (ifUnknown: boolean): boolean =>
    terms.some((term) => term.role === 'add' && (hits(term, host, facts) ?? ifUnknown)) &&
    terms.every((term) => {
      const hit = term.role === 'add' || hits(term, host, facts);
      return hit === undefined ? ifUnknown : hit === (term.role !== 'not');
    });
  return matches(true) && (matches(false) || undefined);
}

export function usesFacts(expression: string): boolean {
  const terms = expression.includes('facts.') ? parseTarget(expression) : [];
  return typeof terms !== 'string' && terms.some(({ subject }) => subject === 'facts');
}

/** Returns what is wrong with a target, if anything. It may match no host, but its groups must exist. */
export function checkTarget(expression: string, inventory: Inventory): string | undefined {
  const terms = parseTarget(expression);
  return typeof terms === 'string' ? terms : unknownGroup(terms, inventory);
}

export function unknownGroup(terms: readonly Term[], { groups }: Inventory): string | undefined {
  const unknown = terms.find(
    ({ subject, pattern }) =>
      subject === 'group' && pattern.names && ![...pattern.names].some((name) => groups.has(name)),
  );
  if (!unknown) return undefined;
  const hint =
    unknown.text === 'all' ? " For every host, write '*'." : didYouMean(unknown.text, groups.keys());
  return `there is no group ${JSON.stringify(unknown.text)}.${hint}`;
}
