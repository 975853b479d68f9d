// The `salt[...]` functions that read the host's kernel, disks and settings.
import { defineFunction, isTruthy, PyDict, str, type PyFunction, type PyValue } from '../../python/index.js';
import { dictOf } from '../dicts.js';
import { connectedHost, type Minion } from '../minion.js';
import { operand, outputOf, posixHost, rowsIn, runProgram } from './programs.js';

/** Tables of mounts write white space in a field as octal. */
const unescaped = (field = ''): string =>
  field.replace(/\\([0-7]{3})/g, (_, digits: string) => String.fromCharCode(parseInt(digits, 8)));

/** The rows of a file that may be missing. It is read with `cat`, since a file of /proc has no size to go by. */
const tableAt = async (minion: Minion, caller: string, path: string): Promise<string[][]> =>
  rowsIn((await runProgram(minion, caller, ['cat', '--', path])).stdout);

export function kernelFunctions(minion: Minion): PyFunction[] {
  const modules = async (caller: string): Promise<string[]> =>
    (await tableAt(minion, caller, '/proc/modules')).map(([name = '']) => name).sort();
  return [
    defineFunction('sysctl.get', ['name'], async ([name]) => {
      // As in Salt, the result for an unknown name is sysctl's complaint, which trees test for with `int(-1)`.
      const { stdout, stderr } = await runProgram(minion, 'sysctl.get', [
        'sysctl',
        '-n',
        operand(str(name), 'sysctl.get'),
      ]);
      return (stdout + stderr).trimEnd();
    }),
    defineFunction('kmod.mod_list', [], () => modules('kmod.mod_list')),
    defineFunction('kmod.is_loaded', ['mod'], async ([name]) =>
      (await modules('kmod.is_loaded')).includes(str(name)),
    ),
    defineFunction('selinux.getenforce', [], async () => {
      const [[mode] = []] = await tableAt(minion, 'selinux.getenforce', '/sys/fs/selinux/enforce');
      return mode === undefined ? 'Disabled' : mode === '0' ? 'Permissive' : 'Enforcing';
    }),
    defineFunction('timezone.get_zone', [], async () => {
      const link = await posixHost(minion, 'timezone.get_zone').entryAt('/etc/localtime');
      const linked = /zoneinfo\/(?:posix\/)?(.+)/.exec(link?.target ?? '')?.[1];
      return linked ?? (await tableAt(minion, 'timezone.get_zone', '/etc/timezone'))[0]?.[0] ?? 'UTC';
    }),
    defineFunction('status.time', ['format?'], async ([format = '%A, %d. %B %Y %I:%M%p']) =>
      (await outputOf(minion, 'status.time', ['date', `+${str(format)}`])).replace(/\n$/, ''),
    ),
  ];
}

export function diskFunctions(minion: Minion): PyFunction[] {
  const mountsIn = async (caller: string, path: string, hasNumbers = false): Promise<PyDict> =>
    new PyDict(
      (await tableAt(minion, caller, path)).map(
        ([device, point, fstype = '', opts = '', dump = '0', pass = '0']) => [
          unescaped(point),
          dictOf({
            device: unescaped(device),
            fstype,
            opts: opts.split(','),
            ...(hasNumbers && { dump, pass }),
          }),
        ],
      ),
    );
  return [
    defineFunction('mount.active', [], () => mountsIn('mount.active', '/proc/self/mounts')),
    defineFunction('mount.fstab', ['config?'], ([path = '/etc/fstab']) =>
      mountsIn('mount.fstab', str(path), true),
    ),
    defineFunction('mount.is_mounted', ['name'], async ([path]) =>
      (await mountsIn('mount.is_mounted', '/proc/self/mounts')).has(str(path)),
    ),
    defineFunction('mount.swaps', [], async () => {
      const [, ...rows] = await tableAt(minion, 'mount.swaps', '/proc/swaps');
      return new PyDict(
        rows.map(([path, type = '', size = '', used = '', priority = '']) => [
          unescaped(path),
          dictOf({ type, size, used, priority }),
        ]),
      );
    }),
    defineFunction('disk.usage', [], async () => {
      // df fails if one file system cannot be read, but still lists the others.
      const [, ...rows] = rowsIn((await runProgram(minion, 'disk.usage', ['df', '-Pk'])).stdout);
      return new PyDict(
        rows.map(([filesystem = '', blocks = '', used = '', available = '', capacity = '', ...point]) => [
          point.join(' '),
          dictOf({ filesystem, '1K-blocks': blocks, used, available, capacity }),
        ]),
      );
    }),
  ];
}

export function hostsFunctions(minion: Minion): PyFunction[] {
  const entries = async (caller: string): Promise<string[][]> => {
    const host = connectedHost(minion, caller);
    const text = Buffer.from((await host.read(host.hostsFile())) ?? []).toString();
    return rowsIn(text.replace(/#.*|\r/g, ''));
  };
  const namesOf = async (caller: string, address: PyValue): Promise<string[]> =>
    (await entries(caller)).flatMap(([first, ...names]) => (first === str(address) ? names : []));
  return [
    defineFunction(
      'hosts.get_ip',
      ['host'],
      async ([name]) => (await entries('hosts.get_ip')).find((row) => row.includes(str(name), 1))?.[0] ?? '',
    ),
    defineFunction('hosts.get_alias', ['ip'], ([address]) => namesOf('hosts.get_alias', address)),
    defineFunction('hosts.has_pair', ['ip', 'alias'], async ([address, alias]) => {
      const names = await namesOf('hosts.has_pair', address);
      return (Array.isArray(alias) ? alias : [alias]).every((name) => names.includes(str(name)));
    }),
  ];
}

export function environFunctions(minion: Minion): PyFunction[] {
  const valueOf = async (caller: string, key: PyValue): Promise<string | undefined> => {
    const { exitCode, stdout } = await runProgram(minion, caller, ['printenv', operand(str(key), caller)]);
    return exitCode === 0 ? stdout.replace(/\n$/, '') : undefined;
  };
  return [
    defineFunction(
      'environ.get',
      ['key', 'default?'],
      async ([key, fallback = '']) => (await valueOf('environ.get', key)) ?? fallback,
    ),
    defineFunction('environ.has_value', ['key', 'value?'], async ([key, wanted = null]) => {
      const value = await valueOf('environ.has_value', key);
      return value !== undefined && (wanted === null || value === wanted);
    }),
    defineFunction('environ.item', ['keys', 'default?'], async ([keys, fallback = '']) => {
      const entryOf = async (key: PyValue): Promise<[PyValue, PyValue]> => [
        key,
        (await valueOf('environ.item', key)) ?? fallback,
      ];
      return new PyDict(await Promise.all((Array.isArray(keys) ? keys : [keys]).map(entryOf)));
    }),
  ];
}

export const gitFunctions = (minion: Minion): PyFunction[] => [
  defineFunction(
    'git.revision',
    ['cwd', 'rev?', 'short?'],
    async ([folder, revision = 'HEAD', short = false]) => {
      const words = [...(isTruthy(short) ? ['--short'] : []), operand(str(revision), 'git.revision')];
      return (
        await outputOf(minion, 'git.revision', ['git', '-C', str(folder), 'rev-parse', ...words])
      ).trimEnd();
    },
  ),
];
