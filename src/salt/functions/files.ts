import { posix, win32 } from 'node:path';
import { formatMode, type FileEntry } from '../../platform/api/files.js';
import { locate } from '../../platform/api/locate.js';
import { FLAGS, parseFlags, PatternError } from '../../python/regex/index.js';
import { defineFunction, isTruthy, PyError, PyFunction, str, type PyValue } from '../../python/index.js';
import { dictOf } from '../dicts.js';
import { withHome } from '../home.js';
import { searchFor } from '../targeting/matchers.js';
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
    defineFunction('file.pardir', [], () => '..'),
    new PyFunction('file.join', (parts) => parts.map(str).reduce(join, '')),
  ];
}

const TYPE_NAMES = { file: 'file', directory: 'dir', symlink: 'link', special: 'special' };

function flagsOf(written: PyValue): number {
  try {
    return parseFlags(typeof written === 'number' ? written : [written].flat().map(str));
  } catch (error) {
    throw error instanceof PatternError ? new PyError(`"flags": ${error.message}`) : error;
  }
}

export function fileFunctions(minion: Minion): PyFunction[] {
  /** Follows symbolic links whoever owns them, which is safe because these functions only read. */
  const entryOf = async (name: string, path: PyValue, follow = true): Promise<FileEntry | null> => {
    const host = connectedHost(minion, name);
    if (str(path) === '') return null;
    const { paths, identity } = host;
    const written = withHome(str(path), host.facts);
    const absolute = paths.isAbsolute(written) ? written : identity.cwd + paths.sep + written;
    const entry = (key: string): Promise<FileEntry | null> => host.entryAt(key);
    return (await locate(absolute, { paths, entry, follow, checkLink: () => undefined })).entry;
  };
  const textOf = async (name: string, path: PyValue): Promise<string | undefined> => {
    const host = connectedHost(minion, name);
    const bytes = await host.read(withHome(str(path), host.facts));
    return bytes ? Buffer.from(bytes).toString() : undefined;
  };
  const about = (
    name: string,
    tell: (entry: FileEntry | null) => PyValue | Promise<PyValue>,
    follow = true,
  ): PyFunction =>
    defineFunction(name, ['path', 'follow_symlinks?'], async ([path, follows = follow]) =>
      tell(await entryOf(name, path, isTruthy(follows))),
    );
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
    defineFunction(
      'file.search',
      ['path', 'pattern', 'flags?', 'bufsize?', 'ignore_if_missing?', 'multiline?'],
      async ([path, pattern, flags = FLAGS.MULTILINE, , lenient = false, multiline = false]) => {
        const text = await textOf('file.search', path);
        if (text === undefined) return isTruthy(lenient) ? false : absent(path);
        return (
          searchFor(str(pattern), text, flagsOf(flags) | (isTruthy(multiline) ? FLAGS.MULTILINE : 0)) >= 0
        );
      },
    ),
    defineFunction('file.contains_regex', ['path', 'regex'], async ([path, pattern]) => {
      const text = await textOf('file.contains_regex', path);
      return text !== undefined && searchFor(str(pattern), text, FLAGS.MULTILINE) >= 0;
    }),
    defineFunction(
      'file.stats',
      ['path', 'hash_type?', 'follow_symlinks?'],
      async ([path, hash = null, follows = true]) => {
        if (hash !== null)
          throw new PyError('The argument "hash_type" of file.stats is not supported. Call file.get_hash.');
        const { type, uid, gid, size, mode } =
          (await entryOf('file.stats', path, isTruthy(follows))) ?? absent(path);
        const host = connectedHost(minion, 'file.stats');
        const [user, group] = await Promise.all([host.user(String(uid)), host.group(String(gid))]);
        const owners = { uid, gid, user: user?.name ?? uid, group: group?.name ?? gid };
        return dictOf({ ...owners, size, mode: formatMode(mode), type: TYPE_NAMES[type] });
      },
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
