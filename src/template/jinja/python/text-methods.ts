import {
  defineFunction,
  iterate,
  joinChecked,
  PyError,
  PyFunction,
  PyTuple,
  type PyValue,
} from '../../../python/index.js';
import { asDict, asFlag, asInt, asOptionalText, asText, byName } from './arguments.js';
import { repeatText } from './arithmetic.js';
import { braceFormat } from './brace-format.js';
import { encode } from './bytes.js';
import { sliceText, textLength } from './sequences.js';
import { capitalize, center, expandTabs, replace, split, splitFromEnd, titleCase } from './text.js';
import { isAllSpace, splitLines, strip, stripEnd, stripStart } from './white-space.js';

const plain = (name: string, change: (text: string) => PyValue): PyFunction =>
  defineFunction(name, ['self'], ([self]) => change(asText(self)));

const withText = (name: string, change: (text: string, other: string) => PyValue): PyFunction =>
  defineFunction(name, ['self', 'text'], ([self, other]) => change(asText(self), asText(other)));

const stripping = (name: string, change: typeof strip): PyFunction =>
  defineFunction(name, ['self', 'chars?'], ([self, chars]) => change(asText(self), asOptionalText(chars)));

const splitting = (name: string, cut: typeof split): PyFunction =>
  defineFunction(name, ['self', 'sep?', 'maxsplit?'], ([self, separator, most = -1]) =>
    cut(asText(self), asOptionalText(separator, 'The separator'), asInt(most)),
  );

const padding = (name: string, pad: (text: string, width: number, fill: string) => string): PyFunction =>
  defineFunction(name, ['self', 'width', 'fillchar?'], ([self, width, fill = ' ']) => {
    if (textLength(asText(fill)) !== 1) throw new PyError('The filling must be one character.');
    return pad(asText(self), asInt(width, 'The width'), asText(fill));
  });

/**
 * Defines a method with `start` and `end` arguments. `look` gets that slice, or undefined if `start` is past
 * `end`.
 */
const searching = (
  name: string,
  look: (part: string | undefined, wanted: PyValue, start: number) => PyValue,
): PyFunction =>
  defineFunction(name, ['self', 'sub', 'start?', 'end?'], ([self, wanted, from = null, to = null]) => {
    const text = asText(self);
    if (from === null && to === null) return look(text, wanted, 0);
    const length = textLength(text);
    const place = (bound: PyValue): number =>
      asInt(bound) < 0 ? Math.max(0, asInt(bound) + length) : asInt(bound);
    const [start, end] = [place(from ?? 0), Math.min(length, place(to ?? length))];
    return look(start > end ? undefined : sliceText(text, start, end), wanted, start);
  });

const finding = (name: string, direction: 'indexOf' | 'lastIndexOf'): PyFunction =>
  searching(name, (part, wanted, start) => {
    const sought = asText(wanted);
    const index = part?.[direction](sought) ?? -1;
    if (index < 0 && name.endsWith('index')) throw new PyError(`${name} did not find the text.`);
    return index < 0 ? -1 : start + textLength(part?.slice(0, index) ?? '');
  });

const affix = (name: string, test: 'startsWith' | 'endsWith'): PyFunction =>
  searching(name, (part, wanted) =>
    (wanted instanceof PyTuple ? wanted.items : [wanted]).some((option) => {
      const sought = asText(option, `The argument of ${name}`);
      return part?.[test](sought);
    }),
  );

const partitioning = (name: string, direction: 'indexOf' | 'lastIndexOf'): PyFunction =>
  withText(name, (text, separator) => {
    if (separator === '') throw new PyError('The separator cannot be empty.');
    const index = text[direction](separator);
    if (index < 0) return new PyTuple(direction === 'indexOf' ? [text, '', ''] : ['', '', text]);
    return new PyTuple([text.slice(0, index), separator, text.slice(index + separator.length)]);
  });

export const isLower = (text: string): boolean =>
  /\p{Lowercase}/u.test(text) && !/[\p{Uppercase}\p{Lt}]/u.test(text);
export const isUpper = (text: string): boolean =>
  /\p{Uppercase}/u.test(text) && !/[\p{Lowercase}\p{Lt}]/u.test(text);

const CLASSES = {
  isalnum: /^[\p{L}\p{N}]+$/u,
  isalpha: /^\p{L}+$/u,
  isascii: /^\p{ASCII}*$/u,
  isdecimal: /^\p{Nd}+$/u,
  isdigit: /^[\p{Nd}²³¹⁰⁴-⁹₀-₉]+$/u,
  isidentifier: /^[\p{XID_Start}_]\p{XID_Continue}*$/u,
  isnumeric: /^\p{N}+$/u,
  isprintable: /^(?: |[^\p{C}\p{Z}])*$/u,
};

export const TEXT_METHODS = byName([
  ...Object.entries(CLASSES).map(([name, pattern]) => plain(name, (text) => pattern.test(text))),
  plain('islower', isLower),
  plain('isupper', isUpper),
  plain('isspace', isAllSpace),
  plain('istitle', (text) => /\p{Cased}/u.test(text) && titleCase(text) === text),
  plain('lower', (text) => text.toLowerCase()),
  plain('upper', (text) => text.toUpperCase()),
  plain('casefold', (text) => text.toUpperCase().toLowerCase()),
  plain('capitalize', capitalize),
  plain('title', titleCase),
  plain('swapcase', (text) =>
    text.replace(/\p{Cased}/gu, (char) => (isUpper(char) ? char.toLowerCase() : char.toUpperCase())),
  ),
  stripping('strip', strip),
  stripping('lstrip', stripStart),
  stripping('rstrip', stripEnd),
  withText('removeprefix', (text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  withText('removesuffix', (text, suffix) =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
  ),
  splitting('split', split),
  splitting('rsplit', splitFromEnd),
  partitioning('partition', 'indexOf'),
  partitioning('rpartition', 'lastIndexOf'),
  padding('center', center),
  padding('ljust', (text, width, fill) => text + repeatText(fill, width - textLength(text))),
  padding('rjust', (text, width, fill) => repeatText(fill, width - textLength(text)) + text),
  padding('zfill', (text, width) =>
    text.replace(/^[-+]?/, (sign) => sign + repeatText('0', width - textLength(text))),
  ),
  finding('find', 'indexOf'),
  finding('index', 'indexOf'),
  finding('rfind', 'lastIndexOf'),
  finding('rindex', 'lastIndexOf'),
  affix('startswith', 'startsWith'),
  affix('endswith', 'endsWith'),
  searching('count', (part, wanted) => {
    const sought = asText(wanted);
    if (part === undefined) return 0;
    return sought === '' ? textLength(part) + 1 : part.split(sought).length - 1;
  }),
  defineFunction('splitlines', ['self', 'keepends?'], ([self, keep]) =>
    splitLines(asText(self), asFlag(keep)),
  ),
  defineFunction('expandtabs', ['self', 'tabsize?'], ([self, size = 8]) =>
    expandTabs(asText(self), asInt(size)),
  ),
  defineFunction('replace', ['self', 'old', 'new', 'count?'], ([self, old, replacement, most = -1]) =>
    replace(asText(self), asText(old), asText(replacement), asInt(most)),
  ),
  defineFunction('join', ['self', 'iterable'], ([self, items]) =>
    joinChecked(iterate(items), asText(self), (item) => asText(item, 'Each item to join')),
  ),
  defineFunction('encode', ['self', 'encoding?', 'errors?'], ([self, encoding, errors]) =>
    encode(asText(self), encoding, errors),
  ),
  defineFunction('format_map', ['self', 'mapping'], ([self, values]) =>
    braceFormat(asText(self), [], (name) => asDict(values).get(name)),
  ),
  new PyFunction('format', ([self = '', ...args], keywords) =>
    braceFormat(asText(self), args, (name) => keywords.get(name)),
  ),
]);
