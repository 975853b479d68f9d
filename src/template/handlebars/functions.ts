// The built-in Handlebars helpers.
import { quote } from '../../platform/posix/quote.js';
import { formatCount, LIMITS } from '../../input/limits.js';
import { isList, isMap, Scalar, type Value, type ValueList } from '../../input/value.js';
import { ADDRESS_HELPERS } from './helpers/addresses.js';
import { COLLECTION_HELPERS } from './helpers/collections.js';
import { checkLength, helper, refuse, type Helper } from './helpers/define.js';
import { NUMBER_HELPERS } from './helpers/numbers.js';
import { TEXT_HELPERS } from './helpers/texts.js';
import { areEqual, compare, kindOf, numberOf, textOf, ValueError } from './values.js';
import { jsonText, yamlText } from '../../input/yaml/serialize.js';

export type { Helper };

export const HELPERS: ReadonlyMap<string, Helper> = new Map(
  Object.entries<Helper>({
    eq: helper('a b', areEqual),
    ne: helper('a b', (a, b) => !areEqual(a, b)),
    lt: helper('a b', (a, b) => compare(a, b) < 0),
    le: helper('a b', (a, b) => compare(a, b) <= 0),
    gt: helper('a b', (a, b) => compare(a, b) > 0),
    ge: helper('a b', (a, b) => compare(a, b) >= 0),
    and: helper('a b ...'),
    or: helper('a b ...'),
    not: helper('a'),
    default: helper('value fallback ...'),
    lookup: helper('collection key'),
    hosts: helper('target'),
    output: { usage: 'id [host=name]', arity: [1, 1], option: 'host' },
    contains: helper('collection item', contains),
    length: helper('collection', lengthOf),
    keys: { ...helper('map', keys), onlySelects: true },
    join: helper('list [separator]', join),
    split: helper('text separator', split),
    concat: helper('a ...', (...values) => joinTexts(values.map(textOf), '')),
    replace: helper('text old new', (text, old, fresh) => joinTexts(pieces(text, old), textOf(fresh))),
    upper: helper('text', (text) => textOf(text).toUpperCase()),
    lower: helper('text', (text) => textOf(text).toLowerCase()),
    trim: helper('text', (text) => textOf(text).trim()),
    indent: helper('text width', indent),
    json: helper('value [width]', (value, width?: Value) => jsonText(value, width ? widthOf(width, 10) : 0)),
    yaml: helper('value', yamlText),
    quote: helper('value', (value) => (isList(value) ? value : [value]).map(shellWord).join(' ')),
    ...NUMBER_HELPERS,
    ...COLLECTION_HELPERS,
    ...TEXT_HELPERS,
    ...ADDRESS_HELPERS,
  }),
);

/** Checks the length before joining, so that a text over the limit is never allocated. */
function joinTexts(texts: readonly string[], separator: string): string {
  checkLength(texts.reduce((sum, text) => sum + text.length + separator.length, 0));
  return texts.join(separator);
}

function pieces(text: Value, separator: Value): string[] {
  if (textOf(separator) === '') throw new ValueError('the text to look for is empty.');
  const found = textOf(text).split(textOf(separator), LIMITS.templatePieces + 1);
  if (found.length <= LIMITS.templatePieces) return found;
  throw new ValueError(
    `the text falls into more than ${formatCount(LIMITS.templatePieces)} pieces, which is the limit.`,
  );
}

function split(text: Value, separator: Value): ValueList {
  return textOf(text) === '' ? [] : pieces(text, separator).map((piece) => Scalar.of(piece));
}

function join(list: Value, separator: Value = Scalar.of(',')): string {
  return isList(list) ? joinTexts(list.map(textOf), textOf(separator)) : refuse('a list first', list);
}

function contains(collection: Value, item: Value): boolean {
  if (isList(collection)) return collection.some((member) => areEqual(member, item));
  return isMap(collection) ? collection.has(textOf(item)) : collection.text.includes(textOf(item));
}

function lengthOf(collection: Value): number {
  if (isList(collection)) return collection.length;
  return isMap(collection) ? collection.size : Array.from(collection.text).length;
}

function keys(map: Value): ValueList {
  return isMap(map) ? [...map.keys()].map((key) => Scalar.of(key)) : refuse('a map', map);
}

function widthOf(value: Value, most: number): number {
  const width = numberOf(value);
  if (width !== undefined && Number.isInteger(width) && width >= 0 && width <= most) return width;
  throw new ValueError(`the width must be a whole number from 0 to ${most}.`);
}

/** Indents every line that is not empty. Other tools put the width first, so both argument orders work. */
function indent(first: Value, second: Value): string {
  const widthFirst = kindOf(first) === 'a number' && kindOf(second) !== 'a number';
  const [text, width] = widthFirst ? [second, first] : [first, second];
  const margin = ' '.repeat(widthOf(width, 200));
  const lines = pieces(text, Scalar.of('\n'));
  return joinTexts(
    lines.map((line) => (line === '' || line === '\r' ? line : margin + line)),
    '\n',
  );
}

/**
 * Quotes one word for the `quote` helper. It is always POSIX shell quoting, even for a Windows host, where it is
 * not safe for PowerShell or cmd.exe.
 */
function shellWord(value: Value): string {
  const text = textOf(value);
  if (text.includes('\0')) throw new ValueError('a shell word cannot hold a NUL character.');
  return quote(text);
}
