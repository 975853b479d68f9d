import { globMatcher } from '../../python/fnmatch.js';
import { compilePattern, PatternError, searchBounded } from '../../python/regex/index.js';
import { PyDict, PyError, str, type Awaitable, type PyValue } from '../../python/index.js';
import { traverse } from '../dicts.js';
import { subnetMatcher } from './subnets.js';

/** The host that a Salt target expression is matched against. */
export interface Candidate {
  readonly id: string;
  /** Matches a nodegroup. */
  inGroup(name: string): Awaitable<boolean>;
  grain(name: string): Awaitable<PyValue | undefined>;
  readonly pillar: Awaitable<PyDict>;
}

type Test = (pattern: string, text: string) => boolean;
type Matcher = (expression: string, candidate: Candidate, delimiter: string) => Awaitable<boolean>;

export const matchesGlob: Test = (pattern, text) => globMatcher(pattern)?.(text) ?? pattern === text;

/** Where a Python pattern first matches, or -1. */
export function searchFor(pattern: string, text: string, flags = 0): number {
  try {
    return searchBounded(compilePattern(pattern, flags).regex, text);
  } catch (error) {
    throw error instanceof PatternError ? new PyError(`The pattern "${pattern}": ${error.message}`) : error;
  }
}

const matchesStart: Test = (pattern, text) => searchFor(pattern, text) === 0;
const isSame: Test = (pattern, text) => pattern === text;

/** Matches a nested value, ignoring case. `a:b:c` may mean the value `c` at `a:b`, or the value `b:c` at `a`. */
function holds(value: PyValue | undefined, parts: readonly string[], delimiter: string, test: Test): boolean {
  if (value === undefined || parts.length === 0) return false;
  const pattern = parts.join(delimiter);
  const [first = '', ...rest] = parts;
  const below = (inner: PyValue | undefined): boolean => holds(inner, rest, delimiter, test);
  if (Array.isArray(value))
    return value.some((item) => holds(item, parts, delimiter, test)) || below(traverse(value, [first]));
  if (!(value instanceof PyDict))
    return test(test === matchesStart ? `(?i)${pattern}` : pattern.toLowerCase(), str(value).toLowerCase());
  if (value.size > 0 && (pattern === '*' || value.has(pattern))) return true;
  return first === '*' ? value.values().some(below) : below(traverse(value, [first]));
}

const byGrain =
  (test: Test): Matcher =>
  async (expression, candidate, delimiter) => {
    const [name = '', ...rest] = expression.split(delimiter);
    return holds(await candidate.grain(name), rest, delimiter, test);
  };

const byPillar =
  (test: Test): Matcher =>
  async (expression, { pillar }, delimiter) =>
    expression.includes(delimiter) && holds(await pillar, expression.split(delimiter), delimiter, test);

const byAddress: Matcher = async (expression, candidate) => {
  const isInside = subnetMatcher(expression);
  const addresses = await candidate.grain(expression.includes(':') ? 'ipv6' : 'ipv4');
  return Array.isArray(addresses) && addresses.map(str).some(isInside);
};

export const MATCHERS: ReadonlyMap<string, Matcher> = new Map<string, Matcher>([
  ['glob', (expression, { id }) => matchesGlob(expression, id)],
  ['pcre', (expression, { id }) => matchesStart(expression, id)],
  ['list', (expression, { id }) => expression.split(',').some((name) => name.trim() === id)],
  ['grain', byGrain(matchesGlob)],
  ['grain_pcre', byGrain(matchesStart)],
  ['pillar', byPillar(matchesGlob)],
  ['pillar_pcre', byPillar(matchesStart)],
  ['pillar_exact', byPillar(isSame)],
  ['ipcidr', byAddress],
  ['nodegroup', (expression, candidate) => candidate.inGroup(expression)],
]);
