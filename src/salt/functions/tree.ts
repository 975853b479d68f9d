// The `salt[...]` functions that need no host: `cp`, `hashutil`, `log`, `test` and part of `slsutil`.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { defineFunction, isTruthy, PyError, PyFunction, str, type PyValue } from '../../python/index.js';
import type { Minion } from '../minion.js';
import { slsNames } from '../sls-names.js';

const foldersOf = (path: string): string[] =>
  path.includes('/') ? [...foldersOf(posix.dirname(path)), posix.dirname(path)] : [];

export function treeFunctions({ files }: Minion): PyFunction[] {
  const folders = (): string[] => [...new Set(files.list().flatMap(foldersOf))];
  const listing = (name: string, list: () => readonly string[]): PyFunction =>
    defineFunction(name, ['saltenv?', 'prefix?'], ([, prefix = '']) =>
      list().filter((path) => path.startsWith(str(prefix))),
    );
  return [
    listing('cp.list_master', () => files.list()),
    listing('cp.list_master_dirs', folders),
    listing('cp.list_states', () => slsNames(files.list())),
    defineFunction('cp.get_file_str', ['path', 'saltenv?'], ([path]) => {
      if (!str(path).startsWith('salt://'))
        throw new PyError('cp.get_file_str reads only salt:// files here.');
      return files.find(str(path).replace(/^salt:\/+/, ''))?.text ?? false;
    }),
    defineFunction('slsutil.file_exists', ['path', 'saltenv?'], ([path]) => files.list().includes(str(path))),
    defineFunction('slsutil.dir_exists', ['path', 'saltenv?'], ([path]) => folders().includes(str(path))),
  ];
}

function serializer(name: PyValue, known: readonly string[]): string {
  if (known.includes(str(name))) return str(name);
  throw new PyError(`The serializer "${str(name)}" is not supported. Use ${known.join(' or ')}.`);
}

export const serializingFunctions = (minion: Minion): PyFunction[] => [
  defineFunction(
    'slsutil.serialize',
    ['serializer', 'obj', 'default_flow_style?', 'allow_unicode?', 'indent?', 'sort_keys?'],
    ([name, value, flow = null, , indent = null, sorted = false]) =>
      serializer(name, ['yaml', 'json']) === 'yaml'
        ? minion.evaluate('value | yaml(flow)', { value, flow })
        : minion.evaluate('value | json(sort_keys=sorted, indent=indent)', { value, sorted, indent }),
  ),
  defineFunction('slsutil.deserialize', ['serializer', 'stream_or_string'], ([name, text]) =>
    minion.evaluate(`text | load_${serializer(name, ['yaml', 'json'])}`, { text }),
  ),
  defineFunction('slsutil.boolstr', ['value', 'true?', 'false?'], ([value, yes = 'true', no = 'false']) =>
    isTruthy(value) ? yes : no,
  ),
];

export const hashFunctions = (): PyFunction[] => [
  ...['md5', 'sha256', 'sha512'].map((algorithm) =>
    defineFunction(`hashutil.${algorithm}_digest`, ['instr'], ([text]) =>
      createHash(algorithm).update(str(text)).digest('hex'),
    ),
  ),
  defineFunction('hashutil.base64_b64encode', ['instr'], ([text]) =>
    Buffer.from(str(text)).toString('base64'),
  ),
  ...['base64_b64decode', 'base64_decodestring'].map((name) =>
    defineFunction(`hashutil.${name}`, ['instr'], ([text]) => Buffer.from(str(text), 'base64').toString()),
  ),
];

export const testFunctions = (): PyFunction[] => [
  ...['ping', 'true', 'false'].map((name) => defineFunction(`test.${name}`, [], () => name !== 'false')),
  defineFunction('test.echo', ['text'], ([text]) => text),
  defineFunction('test.exception', ['message?'], ([message = 'Test Exception']) => {
    throw new PyError(str(message));
  }),
];

/** The `log.*` functions. tssh has no minion log: an error becomes a warning, and lower levels are dropped. */
export const logFunctions = (minion: Minion): PyFunction[] => [
  ...['trace', 'debug', 'info', 'warning'].map((level) => new PyFunction(`log.${level}`, () => true)),
  ...['error', 'critical', 'exception'].map((level) =>
    defineFunction(`log.${level}`, ['message'], ([message], { file, line }) => {
      minion.warn({ message: `${file}:${line}: the template logs an error: ${str(message)}` });
      return true;
    }),
  ),
];
