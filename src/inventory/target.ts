import { didYouMean } from '../input/did-you-mean.js';
import type { Inventory, InventoryHost } from './host.js';
import { parsePattern, type Pattern } from './pattern.js';

/** One comma-separated part of a target. */
export interface Term {
  readonly role: 'add' | 'and' | 'not';
  readonly isGroup: boolean;
  /** Without its `&`, `!` or `@`. */
  readonly text: string;
  readonly pattern: Pattern;
}

type Matchable = Pick<InventoryHost, 'name' | 'groups'>;

/** Commas inside `{a,b}` belong to the glob. */
const TERM = /(?:\{[^{}]*\}|[^,])+/g;

/** Returns the terms of a target, or a sentence that says what is wrong with it. */
export function parseTarget(expression: string): Term[] | string {
  const terms: Term[] = [];
  for (const part of expression.match(TERM) ?? []) {
    const written = part.trim();
    if (written === '') continue;
    const [, sign, at, text = ''] = /^([&!]?)(@?)(.*)$/s.exec(written) ?? [];
    const pattern = parsePattern(text);
    if (typeof pattern === 'string') return `the target ${JSON.stringify(written)} ${pattern}.`;
    terms.push({
      role: sign === '&' ? 'and' : sign === '!' ? 'not' : 'add',
      isGroup: at === '@',
      text,
      pattern,
    });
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

function matchesTerms(terms: readonly Term[], host: Matchable): boolean {
  const hits = ({ isGroup, pattern }: Term): boolean =>
    isGroup ? host.groups.some(pattern.matches) : pattern.matches(host.name);
  return (
    terms.some((term) => term.role === 'add' && hits(term)) &&
    terms.every((term) => term.role === 'add' || hits(term) === (term.role === 'and'))
  );
}

/** Caches parsed targets, because the top file tests the same few for every host. */
const parsed = new Map<string, Term[] | string>();

/** Whether a target selects `host`. A malformed target matches nothing, and `checkTarget` reports it. */
export function matchesTarget(expression: string, host: Matchable): boolean {
  const terms = parsed.get(expression) ?? parseTarget(expression);
  parsed.set(expression, terms);
  return typeof terms !== 'string' && matchesTerms(terms, host);
}

/** Returns what is wrong with a target, if anything. It may match no host, but its groups must exist. */
export function checkTarget(expression: string, inventory: Inventory): string | undefined {
  const terms = parseTarget(expression);
  return typeof terms === 'string' ? terms : unknownGroup(terms, inventory);
}

export function unknownGroup(terms: readonly Term[], { groups }: Inventory): string | undefined {
  const unknown = terms.find(
    ({ isGroup, pattern }) =>
      isGroup && pattern.names && ![...pattern.names].some((name) => groups.has(name)),
  );
  return (
    unknown && `there is no group ${JSON.stringify(unknown.text)}.${didYouMean(unknown.text, groups.keys())}`
  );
}
