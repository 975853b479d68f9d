// Salt's target expressions, including compound ones such as `web* and G@os:Debian`.
import { LIMITS } from '../../input/limits.js';
import { didYouMean } from '../../input/did-you-mean.js';
import { PyError } from '../../python/index.js';
import { MATCHERS, type Candidate } from './matchers.js';

type Condition = (candidate: Candidate) => Promise<boolean>;

const BY_LETTER = new Map(
  Object.entries({
    G: 'grain',
    P: 'grain_pcre',
    I: 'pillar',
    J: 'pillar_pcre',
    L: 'list',
    N: 'nodegroup',
    S: 'ipcidr',
    E: 'pcre',
  }),
);

/** Whether a Salt target expression matches the candidate. Throws a PyError if the expression is invalid. */
export function matches(
  expression: string,
  type: string,
  candidate: Candidate,
  delimiter = ':',
): Promise<boolean> {
  return (type === 'compound' ? compound(expression) : simple(expression, type, delimiter))(candidate);
}

function simple(expression: string, type: string, delimiter: string): Condition {
  const matcher = MATCHERS.get(type);
  if (matcher) return async (candidate) => matcher(expression, candidate, delimiter);
  throw new PyError(
    `Matching by "${type}" is not supported.${didYouMean(type, ['compound', ...MATCHERS.keys()])}`,
  );
}

/** Parses a compound target. `and` and `or` short-circuit, because reading a grain may cost a round trip. */
function compound(expression: string): Condition {
  const words = expression.trim().split(/\s+/);
  const refuse = (why: string): never => {
    throw new PyError(`The target "${expression}" ${why}.`);
  };
  const take = (word: string): boolean => words[0] === word && words.shift() !== undefined;
  const joined =
    (parts: readonly Condition[], decisive: boolean): Condition =>
    async (candidate) => {
      for (const part of parts) if ((await part(candidate)) === decisive) return decisive;
      return !decisive;
    };

  function either(depth: number): Condition {
    const parts = [both(depth)];
    while (take('or')) parts.push(both(depth));
    return joined(parts, true);
  }
  function both(depth: number): Condition {
    const parts = [term(depth)];
    // `a not b` is `a and not b`.
    while (take('and') || words[0] === 'not') parts.push(term(depth));
    return joined(parts, false);
  }
  function term(depth: number): Condition {
    if (depth > LIMITS.nesting) refuse('is nested too deeply');
    if (take('not')) {
      const inner = term(depth + 1);
      return async (candidate) => !(await inner(candidate));
    }
    if (take('(')) {
      const inner = either(depth + 1);
      return take(')') ? inner : refuse('lacks a ")". Brackets need spaces around them');
    }
    const word = words.shift();
    if (word === undefined || ['and', 'or', ')'].includes(word)) return refuse('lacks a pattern');
    if (/^\(+(?:[A-Z]@|not$)/.test(word)) refuse('needs spaces around its brackets');
    const [, letter = '', delimiter, pattern = ''] = /^([A-Z])((?<=[GPIJ])[^@])?@(.+)$/.exec(word) ?? [];
    if (letter === '') return simple(word, 'glob', ':');
    return simple(pattern, BY_LETTER.get(letter) ?? `${letter}@`, delimiter ?? ':');
  }

  const condition = either(0);
  return words.length === 0 ? condition : refuse(`needs "and" or "or" before "${words[0] ?? ''}"`);
}
