// Salt's filters for quoting and converting text.
import { posix } from 'node:path';
import {
  defineFunction,
  PyError,
  PyFloat,
  PyFunction,
  toInt,
  type PyValue,
} from '../../../../python/index.js';
import { asFlag, asText } from '../../python/arguments.js';
import { asBuffer, Bytes, encode } from '../../python/bytes.js';
import { capitalize } from '../../python/text.js';
import { readFloat, readInt } from '../numbers.js';

const ofText = (name: string, change: (text: string) => PyValue): PyFunction =>
  defineFunction(name, ['text'], ([value]) => change(asText(value, `What ${name} is given`)));

/** Python's `shlex.quote`. tssh's own `quote` writes other text, and rendered files must equal Salt's. */
const quote = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`;

function toNumber(value: PyValue): PyValue {
  const whole = typeof value === 'string' ? readInt(value) : undefined;
  const number = readFloat(value);
  if (whole !== undefined || number === undefined) return whole ?? value;
  return typeof value === 'string' || !Number.isFinite(number)
    ? new PyFloat(number)
    : toInt(BigInt(Math.trunc(number)));
}

const toSnakeCase = (text: string): string =>
  text.replace(/(?<=[a-z])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])/gs, '_').toLowerCase();

export const WORD_FILTERS = [
  defineFunction('quote', ['txt'], ([value]) => quote(asFlag(value) ? asText(value, 'What is quoted') : '')),
  ...['to_num', 'str_to_num'].map((name) => defineFunction(name, ['text'], ([value]) => toNumber(value))),
  ofText('is_hex', (text) => readInt(text, 16) !== undefined),
  ofText('contains_whitespace', (text) => /\s/.test(text)),
  ofText('to_snake_case', toSnakeCase),
  defineFunction('to_camelcase', ['text', 'uppercamel?'], ([value, upperFirst]) =>
    asText(value)
      .split('_')
      .map((word, index) => (index > 0 || asFlag(upperFirst) ? capitalize(word) : word))
      .join(''),
  ),
  defineFunction('to_bytes', ['s', 'encoding?'], ([value, encoding]) =>
    typeof value === 'string' ? encode(value, encoding ?? undefined) : new Bytes(asBuffer(value)),
  ),
  new PyFunction('path_join', (parts, keywords) => {
    if (keywords.size > 0) throw new PyError('path_join takes no arguments by name.');
    const [root = '', ...rest] = parts.map((part) => asText(part, 'Each part of a path'));
    return posix.join(root === '' ? '.' : root, ...rest).replace(/(?<=.)\/$/, '');
  }),
];
