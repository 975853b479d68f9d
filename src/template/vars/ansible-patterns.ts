// Ansible's regular expression filters and tests. Salt's have the same names, but other arguments and results.
import { defineFunction, PyError, PyFunction, str, type PyValue } from '../../python/index.js';
import {
  compilePattern,
  expand,
  findMatchesNow,
  FLAGS,
  parseReplacement,
  PatternError,
  substitute,
  type Match,
  type Pattern,
} from '../../python/regex/index.js';
import { asFlag } from '../jinja/python/arguments.js';

type Search = readonly [text: PyValue, pattern: PyValue, ignoreCase?: PyValue, multiline?: PyValue];

function search(
  [text, source, ignoreCase, multiline]: Search,
  use: (matches: Match[], pattern: Pattern) => PyValue,
): PyValue {
  try {
    const flags = (asFlag(ignoreCase) ? FLAGS.IGNORECASE : 0) | (asFlag(multiline) ? FLAGS.MULTILINE : 0);
    const pattern = compilePattern(str(source), flags);
    return use(findMatchesNow(pattern, str(text)), pattern);
  } catch (error) {
    throw error instanceof PatternError
      ? new PyError(`In the pattern "${str(source)}": ${error.message}.`)
      : error;
  }
}

export const PATTERN_FILTERS = [
  defineFunction(
    'regex_replace',
    ['value', 'pattern', 'replacement?', 'ignorecase?', 'multiline?'],
    ([text, source, replacement = '', ...flags]) =>
      search([text, source, ...flags], (matches, pattern) =>
        substitute(str(text), matches, parseReplacement(str(replacement), pattern)),
      ),
  ),
  new PyFunction('regex_search', ([text = '', source = '', ...wanted], keywords) =>
    search([text, source, keywords.get('ignorecase'), keywords.get('multiline')], ([match], pattern) => {
      if (!match) return null;
      if (wanted.length === 0) return match.groups[0] ?? null;
      return wanted.map((group) => expand(parseReplacement(str(group), pattern), match));
    }),
  ),
  defineFunction(
    'regex_findall',
    ['value', 'regex', 'multiline?', 'ignorecase?'],
    ([text, source, multiline, ignoreCase]) =>
      search([text, source, ignoreCase, multiline], (matches) =>
        matches.map(({ groups }) =>
          groups.length > 2 ? groups.slice(1).map((group) => group ?? '') : (groups.at(-1) ?? ''),
        ),
      ),
  ),
];

export const PATTERN_TESTS = ['match', 'search', 'regex'].map((name) =>
  defineFunction(name, ['value', 'pattern', 'ignorecase?', 'multiline?'], (args) =>
    search(args, ([match]) => match !== undefined && (name !== 'match' || match.start === 0)),
  ),
);
