// Salt's regular expression filters and tests.
import {
  after,
  checkTextLength,
  defineFunction,
  PyError,
  PyTuple,
  type Awaitable,
  type PyFunction,
  type PyValue,
} from '../../../../python/index.js';
import {
  compilePattern,
  escapePattern,
  expand,
  findMatchesBounded,
  FLAGS,
  parseReplacement,
  PatternError,
  substitute,
  type Match,
  type Pattern,
} from '../../../../python/regex/index.js';
import { asFlag, asText } from '../../python/arguments.js';
import { ResultCache } from '../../../shared/result-cache.js';

interface Search {
  readonly pattern: Pattern;
  readonly matches: readonly Match[];
}

type SearchArguments = readonly [text: PyValue, pattern: PyValue, ignoreCase?: PyValue, multiline?: PyValue];

/** Caches searches, because the timeout that `findMatchesBounded` sets up costs more than most searches. */
const searches = new ResultCache<Search>();

function explain(source: PyValue, error: unknown): never {
  throw error instanceof PatternError
    ? new PyError(`In the pattern "${asText(source)}": ${error.message}.`)
    : error;
}

function search([subject, source, ignoreCase, multiline]: SearchArguments, most: number): Awaitable<Search> {
  const [text, written] = [asText(subject, 'What is searched'), asText(source, 'The pattern')];
  const flags = (asFlag(ignoreCase) ? FLAGS.IGNORECASE : 0) | (asFlag(multiline) ? FLAGS.MULTILINE : 0);
  const key = `${flags} ${most} ${written.length} ${written}${text}`;
  const searchAnew = async (): Promise<Search> => {
    const pattern = compilePattern(written, flags);
    const [matches = []] = await findMatchesBounded(pattern, [text], most);
    return searches.set(key, { pattern, matches });
  };
  return searches.get(key) ?? searchAnew().catch((error: unknown) => explain(source, error));
}

const matching = (name: string, atStart: boolean, answer: (match?: Match) => PyValue): PyFunction =>
  defineFunction(name, ['txt', 'rgx', 'ignorecase?', 'multiline?'], (args) =>
    after(search(args, 1), ({ matches: [match] }) =>
      answer(atStart && match?.start !== 0 ? undefined : match),
    ),
  );

const groupsOf = (match?: Match): PyValue =>
  match ? new PyTuple(match.groups.slice(1).map((group) => group ?? null)) : null;

export const PATTERN_TESTS = [matching('match', true, Boolean)];

export const PATTERN_FILTERS = [
  matching('regex_search', false, groupsOf),
  matching('regex_match', true, groupsOf),
  defineFunction('regex_escape', ['value'], ([value]) => escapePattern(asText(value))),
  defineFunction(
    'regex_replace',
    ['txt', 'rgx', 'val', 'ignorecase?', 'multiline?'],
    ([text, source, given, ...flags]) =>
      after(search([text, source, ...flags], Infinity), ({ pattern, matches }) => {
        try {
          const replacement = parseReplacement(asText(given, 'The replacement'), pattern);
          let length = 0;
          for (const match of matches) checkTextLength((length += expand(replacement, match).length));
          return substitute(asText(text), matches, replacement);
        } catch (error) {
          return explain(source, error);
        }
      }),
  ),
];
