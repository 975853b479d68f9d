import {
  defineFunction,
  joinChecked,
  PyDict,
  PyError,
  PyFunction,
  PyTuple,
  str,
  type PyValue,
} from '../../../python/index.js';
import { prettyPrint } from '../formats/pretty.js';
import { wrapLine } from '../formats/wrap.js';
import { asFlag, asInt, asOptionalText, asText } from '../python/arguments.js';
import { repeatText } from '../python/arithmetic.js';
import { percentFormat } from '../python/percent-format.js';
import { lengthOf, sliceText } from '../python/sequences.js';
import { capitalize, center, replace } from '../python/text.js';
import { splitLines, strip } from '../python/white-space.js';

/** Defines a filter that converts its input with `str` and then applies `change`. */
export const onText = (name: string, change: (text: string) => PyValue): PyFunction =>
  defineFunction(name, ['value'], ([value]) => change(str(value)));

const upperFirst = (word: string): string =>
  word.replace(/^(.)(.*)$/su, (_, first: string, rest: string) => first.toUpperCase() + rest.toLowerCase());

export const TEXT_FILTERS = [
  onText('string', String),
  onText('lower', (text) => text.toLowerCase()),
  onText('upper', (text) => text.toUpperCase()),
  onText('capitalize', capitalize),
  onText('title', (text) => text.replace(/[^-\s({[<]+/g, upperFirst)),
  onText('wordcount', (text) => text.match(/[\p{L}\p{N}_]+/gu)?.length ?? 0),
  defineFunction('pprint', ['value'], ([value]) => prettyPrint(value)),
  defineFunction('trim', ['value', 'chars?'], ([value, chars]) => strip(str(value), asOptionalText(chars))),
  defineFunction('center', ['value', 'width?'], ([value, width = 80]) => center(str(value), asInt(width))),
  defineFunction('replace', ['s', 'old', 'new', 'count?'], ([value, old, replacement, most]) =>
    replace(str(value), str(old), str(replacement), asInt(most ?? -1)),
  ),
  new PyFunction('format', ([value = null, ...args], keywords) => {
    if (args.length > 0 && keywords.size > 0)
      throw new PyError('format takes values by position or by name, not both.');
    return percentFormat(str(value), keywords.size > 0 ? new PyDict(keywords) : new PyTuple(args));
  }),
  // `indentfirst` is the name that `first` had before Jinja 2.10.
  defineFunction(
    'indent',
    ['s', 'width?', 'first?', 'blank?', 'indentfirst?'],
    ([value, width = 4, first, blank, indentFirst]) => {
      const margin = typeof width === 'string' ? width : repeatText(' ', asInt(width, 'The width'));
      const [firstToo, blankToo] = [asFlag(indentFirst ?? first), asFlag(blank)];
      const lines = splitLines(`${asText(value, 'What is indented')}\n`);
      return joinChecked(lines.entries(), '\n', ([index, line]) =>
        (index === 0 ? firstToo : blankToo || line) ? margin + line : line,
      );
    },
  ),
  defineFunction(
    'truncate',
    ['s', 'length?', 'killwords?', 'end?', 'leeway?'],
    ([value, length = 255, killWords, end = '...', leeway]) => {
      const room = asInt(length) - lengthOf(end);
      if (room < 0) throw new PyError('truncate needs a length that has room for its ending.');
      if (lengthOf(value) <= asInt(length) + asInt(leeway ?? 5)) return value;
      const kept = sliceText(asText(value), 0, room);
      return (
        (asFlag(killWords) || !kept.includes(' ') ? kept : kept.slice(0, kept.lastIndexOf(' '))) + asText(end)
      );
    },
  ),
  defineFunction(
    'wordwrap',
    ['s', 'width?', 'break_long_words?', 'wrapstring?', 'break_on_hyphens?'],
    ([value, width = 79, breakWords, separator, atHyphens]) => {
      const options = {
        width: asInt(width),
        breakWords: asFlag(breakWords, true),
        atHyphens: asFlag(atHyphens, true),
      };
      if (options.width < 1) throw new PyError('wordwrap needs a width of at least 1.');
      const between = asOptionalText(separator) ?? '\n';
      return joinChecked(splitLines(asText(value)), between, (line) =>
        joinChecked(wrapLine(line, options), between, String),
      );
    },
  ),
];
