// The `salt[...]` functions that need no host: those that read the state tree, serialize or log.
import { posix } from 'node:path';
import { defineFunction, isTruthy, PyError, PyFunction, str, type PyValue } from '../../python/index.js';
import { dictOf, traverse } from '../dicts.js';
import { SALT_VERSION } from '../grains/grains.js';
import type { Minion } from '../minion.js';
import { slsNames } from '../sls-names.js';

const foldersOf = (path: string): string[] =>
  path.includes('/') ? [...foldersOf(posix.dirname(path)), posix.dirname(path)] : [];

export function treeFunctions(minion: Minion): PyFunction[] {
  const { files } = minion;
  const folders = (): string[] => [...new Set(files.list().flatMap(foldersOf))];
  const exists = (path: string): boolean => files.list().includes(path) || folders().includes(path);
  const listing = (name: string, list: () => readonly string[]): PyFunction =>
    defineFunction(name, ['saltenv?', 'prefix?'], ([, prefix = '']) =>
      list().filter((path) => path.startsWith(str(prefix))),
    );
  return [
    listing('cp.list_master', () => files.list()),
    listing('cp.list_master_dirs', folders),
    listing('cp.list_states', () => slsNames(files.list())),
    defineFunction('cp.envs', [], () => ['base']),
    defineFunction('state.sls_exists', ['mods'], ([names]) =>
      (Array.isArray(names) ? names.map(str) : str(names).split(/\s*,\s*/)).every((name) =>
        slsNames(files.list()).includes(name),
      ),
    ),
    defineFunction('slsutil.path_exists', ['path', 'saltenv?'], ([path]) => exists(str(path))),
    defineFunction('slsutil.findup', ['startpath', 'filenames', 'saltenv?'], ([start, names]) => {
      const folder = isTruthy(start) ? posix.normalize(`${str(start)}/`).slice(0, -1) : '';
      if (folder !== '' && !exists(folder)) throw new PyError(`The state tree has no "${folder}".`);
      const places = [folder, ...foldersOf(folder).reverse(), ''];
      const found = places
        .flatMap((place) => [names].flat().map((name) => posix.join(place, str(name))))
        .find(exists);
      if (found === undefined)
        throw new PyError(`Neither "${folder}" nor a folder above it has ${str(names)}.`);
      return found;
    }),
    defineFunction('defaults.get', ['key', 'default?'], async ([key, fallback = '']) => {
      const [folder, ...path] = str(key).split(':');
      const text = (
        files.find(`${folder ?? ''}/defaults.yaml`) ?? files.find(`${folder ?? ''}/defaults.json`)
      )?.text;
      const found = traverse(
        text === undefined ? null : await minion.evaluate('text | load_yaml', { text }),
        path,
      );
      return found === undefined ? fallback : found;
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

export const testFunctions = (): PyFunction[] => [
  ...['ping', 'true', 'false'].map((name) => defineFunction(`test.${name}`, [], () => name !== 'false')),
  defineFunction('test.version', [], () => SALT_VERSION),
  defineFunction('test.echo', ['text'], ([text]) => text),
  defineFunction('test.exception', ['message?'], ([message = 'Test Exception']) => {
    throw new PyError(str(message));
  }),
];

/** Salt's releases from 3000 on. A name before those is older than all of them. */
const RELEASES =
  'neon sodium magnesium aluminium silicon phosphorus sulfur chlorine argon potassium calcium'.split(' ');
const OLDER = 'hydrogen helium lithium beryllium boron carbon nitrogen oxygen fluorine'.split(' ');

export const versionFunctions = (): PyFunction[] =>
  Object.entries({ equal: 0, greater_than: 1, less_than: -1 }).map(([name, sign]) =>
    defineFunction(`salt_version.${name}`, ['name'], ([release]) => {
      const index = [...OLDER, ...RELEASES].indexOf(str(release).toLowerCase());
      return index >= 0 && Math.sign(parseInt(SALT_VERSION) - (3000 + index - OLDER.length)) === sign;
    }),
  );

/** The inventory's hosts stand for the minions whose keys the master has accepted. */
export const minionFunctions = ({ inventory }: Minion): PyFunction[] => [
  defineFunction('minion.list', [], () =>
    dictOf({
      minions: [...inventory.hosts.keys()].sort(),
      minions_pre: [],
      minions_rejected: [],
      minions_denied: [],
    }),
  ),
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
