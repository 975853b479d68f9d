// The `file.*` functions that run a program of the host: searches, hashes and tests of a path.
import { posix } from 'node:path';
import { defineFunction, isTruthy, PyError, PyFunction, str, type PyValue } from '../../python/index.js';
import { FLAGS } from '../../python/regex/index.js';
import { dictOf } from '../dicts.js';
import { withHome } from '../home.js';
import { searchFor } from '../targeting/matchers.js';
import type { Minion } from '../minion.js';
import { operand, outputOf, runProgram } from './programs.js';

/** Opens a shell loop over the matches of the glob `$1`. The other arguments stay in `$@`. */
const WITH_MATCHES = 'IFS=; glob=$1; shift; for path in $glob; do';
const IF_THERE = '[ -e "$path" ] || [ -L "$path" ] || continue';

const HASHES = new Map(
  Object.entries({ 32: 'md5', 40: 'sha1', 56: 'sha224', 64: 'sha256', 96: 'sha384', 128: 'sha512' }),
);

/** As in Salt, a link has the type of what it points at, and only a broken one has the type `l`. */
function typeTests(letters: string): string[] {
  if (letters.includes('a')) return [];
  const tests = (letters.match(/[^\s,]/g) ?? []).flatMap((letter) => {
    if (letter === 'l') return ['-o', '-type', 'l', '!', '-exec', 'test', '-e', '{}', ';'];
    if (!'bcdfps'.includes(letter)) throw new PyError(`file.find has no type "${letter}".`);
    return [
      '-o',
      '-type',
      letter,
      '-o',
      '-type',
      'l',
      '-exec',
      'test',
      `-${letter.replace('s', 'S')}`,
      '{}',
      ';',
    ];
  });
  return ['(', ...tests.slice(1), ')'];
}

const pathOn = ({ reader }: Minion, path: PyValue): string => withHome(str(path), reader?.().facts ?? {});

/** Salt's `name` is no glob: `?` also matches nothing, and the rest of a pattern's syntax is kept. */
const patternOfName = (name: PyValue): string =>
  `${str(name).replaceAll('.', '\\.').replaceAll('?', '.?').replaceAll('*', '.*')}$`;

const finder = (minion: Minion): PyFunction =>
  defineFunction(
    'file.find',
    ['path', 'name?', 'iname?', 'regex?', 'iregex?', 'type?', 'mindepth?', 'maxdepth?', 'print?'],
    async ([path, name, iname, regex, iregex, type = 'a', least, most, print = 'path']) => {
      if (print !== 'path' && print !== 'name') throw new PyError('file.find prints only "path" or "name".');
      const depths = Object.entries({ '-mindepth': least, '-maxdepth': most }).flatMap(([option, depth]) =>
        depth === undefined ? [] : [option, str(depth)],
      );
      // find fails at a folder that it may not enter, and Salt passes over those.
      const script = `${WITH_MATCHES} ${IF_THERE}; find -H "$path" "$@" -print0; done`;
      const words = [operand(pathOn(minion, path), 'file.find'), ...depths, ...typeTests(str(type))];
      if (depths.some((word) => !/^(?:-m\w+|\d+)$/.test(word)))
        throw new PyError('A depth must be a whole number.');
      const { stdout } = await runProgram(minion, 'file.find', ['sh', '-c', script, 'sh', ...words]);
      const fits = (base: string): boolean =>
        (name === undefined || searchFor(patternOfName(name), base) === 0) &&
        (iname === undefined || searchFor(patternOfName(iname), base, FLAGS.IGNORECASE) === 0) &&
        (regex === undefined || searchFor(str(regex), base) === 0) &&
        (iregex === undefined || searchFor(str(iregex), base, FLAGS.IGNORECASE) === 0);
      const found = stdout.split('\0').filter((each) => each !== '' && fits(posix.basename(each)));
      return (print === 'name' ? found.map((each) => posix.basename(each)) : found).sort();
    },
  );

export function findFunctions(minion: Minion): PyFunction[] {
  const passes = async (caller: string, test: string, path: PyValue): Promise<boolean> =>
    (await runProgram(minion, caller, ['sh', '-c', `test -${test} "$1"`, 'sh', pathOn(minion, path)]))
      .exitCode === 0;
  const hashOf = async (caller: string, path: PyValue, form: string | undefined): Promise<string> => {
    const known = [...HASHES.values()];
    if (form === undefined || !known.includes(form))
      throw new PyError(`${caller} knows the hashes ${known.join(', ')}.`);
    return (
      /[\da-f]+/.exec(await outputOf(minion, caller, [`${form}sum`, '--', pathOn(minion, path)]))?.[0] ?? ''
    );
  };
  return [
    finder(minion),
    ...Object.entries({ is_blkdev: 'b', is_chrdev: 'c', is_fifo: 'p' }).map(([name, test]) =>
      defineFunction(`file.${name}`, ['name'], ([path]) => passes(`file.${name}`, test, path)),
    ),
    defineFunction('file.access', ['path', 'mode'], ([path, mode]) => {
      if (!/^[frwx]$/.test(str(mode))) throw new PyError('The mode of file.access is f, r, w or x.');
      return passes('file.access', str(mode).replace('f', 'e'), path);
    }),
    defineFunction('file.path_exists_glob', ['path'], async ([path]) => {
      const script = `${WITH_MATCHES} ${IF_THERE}; exit 0; done; exit 1`;
      return (
        (await runProgram(minion, 'file.path_exists_glob', ['sh', '-c', script, 'sh', pathOn(minion, path)]))
          .exitCode === 0
      );
    }),
    ...['file.get_hash', 'file.get_sum'].map((name) =>
      defineFunction(name, ['path', 'form?', 'chunk_size?'], ([path, form = 'sha256']) =>
        hashOf(name, path, str(form)),
      ),
    ),
    defineFunction('file.check_hash', ['path', 'file_hash'], async ([path, written]) => {
      const [hash = '', form = HASHES.get(String(hash.length))] = str(written).split(/[:=]/).reverse();
      return (await hashOf('file.check_hash', path, form)) === hash;
    }),
    new PyFunction('file.grep', async (args, keywords) => {
      const [path = keywords.get('path'), pattern = keywords.get('pattern'), ...options] = args;
      if (path === undefined || pattern === undefined || !isTruthy(path))
        throw new PyError('file.grep takes a path, a pattern and then options.');
      const script = 'IFS=; glob=$1; shift; exec grep "$@" -- $glob';
      const words = [pathOn(minion, path), ...options.map(str), '-e', str(pattern)];
      const { exitCode, stdout, stderr } = await runProgram(minion, 'file.grep', [
        'sh',
        '-c',
        script,
        'sh',
        ...words,
      ]);
      return dictOf({ retcode: exitCode, stdout: stdout.trimEnd(), stderr: stderr.trimEnd() });
    }),
  ];
}
