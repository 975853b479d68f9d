import { posix, win32 } from 'node:path';
import { formatMode, type FileEntry } from '../../platform/api/files.js';
import { locate } from '../../platform/api/locate.js';
import { FLAGS } from '../../python/regex/index.js';
import { defineFunction, PyError, PyFunction, str, type PyValue } from '../../python/index.js';
import { searchFor } from '../matchers.js';
import { connectedHost, type Minion } from '../minion.js';

/** The path functions follow Python's `os.path`, which differs from Node's for `a/` and for a bare name. */
function pathFunctions({ facts }: Minion): PyFunction[] {
  const isWindows = facts?.['kernel'] === 'Windows';
  const paths = isWindows ? win32 : posix;
  const split = (path: PyValue): [string, string] => {
    const text = str(path);
    const cut = Math.max(text.lastIndexOf('/'), text.lastIndexOf(paths.sep)) + 1;
    const { root } = paths.parse(text);
    const head = text.slice(0, cut);
    return [
      head === root ? head : head.replace(isWindows ? /(?<![\\/])[\\/]+$/ : /(?<!\/)\/+$/, ''),
      text.slice(cut),
    ];
  };
  const join = (base: string, part: string): string => {
    if (base === '' || paths.isAbsolute(part)) return part;
    return base.endsWith('/') || base.endsWith(paths.sep) ? base + part : base + paths.sep + part;
  };
  return [
    defineFunction('file.dirname', ['path'], ([path]) => split(path)[0]),
    defineFunction('file.basename', ['path'], ([path]) => split(path)[1]),
    defineFunction('file.normpath', ['path'], ([path]) =>
      paths.normalize(str(path)).replace(/(?<=[^:])[\\/]$/, ''),
    ),
    new PyFunction('file.join', (parts) => parts.map(str).reduce(join, '')),
  ];
}

export function fileFunctions(minion: Minion): PyFunction[] {
  /** Follows symbolic links whoever owns them, which is safe because these functions only read. */
  const entryOf = async (name: string, path: PyValue, follow = true): Promise<FileEntry | null> => {
    const host = connectedHost(minion, name);
    if (str(path) === '') return null;
    const { paths, identity } = host;
    const absolute = paths.isAbsolute(str(path)) ? str(path) : identity.cwd + paths.sep + str(path);
    const entry = (key: string): Promise<FileEntry | null> => host.entryAt(key);
    return (await locate(absolute, { paths, entry, follow, checkLink: () => undefined })).entry;
  };
  const textOf = async (name: string, path: PyValue): Promise<string | undefined> => {
    const bytes = await connectedHost(minion, name).read(str(path));
    return bytes ? Buffer.from(bytes).toString() : undefined;
  };
  const about = (
    name: string,
    tell: (entry: FileEntry | null) => PyValue | Promise<PyValue>,
    follow = true,
  ): PyFunction => defineFunction(name, ['path'], async ([path]) => tell(await entryOf(name, path, follow)));
  const absent = (path: PyValue): never => {
    throw new PyError(`The host has no ${str(path)}.`);
  };

  return [
    ...pathFunctions(minion),
    about('file.file_exists', (entry) => entry?.type === 'file'),
    about('file.directory_exists', (entry) => entry?.type === 'directory'),
    about('file.is_link', (entry) => entry?.type === 'symlink', false),
    about('file.readlink', (entry) => entry?.target ?? absent('such link'), false),
    about('file.get_mode', (entry) => (entry ? formatMode(entry.mode) : '')),
    about('file.get_uid', (entry) => entry?.uid ?? -1),
    about('file.get_gid', (entry) => entry?.gid ?? -1),
    about('file.get_user', async (entry) =>
      entry
        ? ((await connectedHost(minion, 'file.get_user').user(String(entry.uid)))?.name ?? entry.uid)
        : false,
    ),
    about('file.get_group', async (entry) =>
      entry
        ? ((await connectedHost(minion, 'file.get_group').group(String(entry.gid)))?.name ?? entry.gid)
        : false,
    ),
    defineFunction(
      'file.read',
      ['path'],
      async ([path]) => (await textOf('file.read', path)) ?? absent(path),
    ),
    defineFunction('file.contains', ['path', 'text'], async ([path, text]) =>
      Boolean((await textOf('file.contains', path))?.includes(str(text).trim())),
    ),
    ...['file.search', 'file.contains_regex'].map((name) =>
      defineFunction(
        name,
        ['path', 'pattern', 'ignore_if_missing?'],
        async ([path, pattern, lenient = name !== 'file.search']) => {
          const text = await textOf(name, path);
          if (text === undefined) return lenient === true ? false : absent(path);
          return searchFor(str(pattern), text, FLAGS.MULTILINE) >= 0;
        },
      ),
    ),
    defineFunction('file.readdir', ['path'], async ([path]) => {
      const { exitCode, stdout } = await connectedHost(minion, 'file.readdir').query([
        'ls',
        '-A',
        '--',
        `${str(path)}/`,
      ]);
      return exitCode === 0 ? ['.', '..', ...stdout.split('\n').filter(Boolean)] : absent(path);
    }),
  ];
}
