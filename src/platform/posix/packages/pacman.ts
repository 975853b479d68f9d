import type { RunCommand } from '../../api/operation.js';
import type { InstalledPackage, PackageManager, PackageRequest, Terms } from '../../api/packages.js';
import { HostError, type Ask, type Probe } from '../../api/probe.js';
import { queryScript, successfulOutput } from '../commands/query.js';
import { lastRefreshProbe, REFRESHED } from './last-refresh.js';
import { fileProbe, listKey, listProbe, packageIn } from './list-probe.js';
import { pacmanOrder } from './pacman-version.js';
import { transaction, type Argv } from './transaction.js';

const STAMP = '/var/lib/pacman/sync/tssh-refreshed';
const CONFIG = '/etc/pacman.conf';

type Entry = InstalledPackage & { readonly needs: readonly string[] };

// Reads the database files directly. `pacman -Qi` also works out reverse dependencies, which is slow.
const database: Probe<ReadonlyMap<string, Entry>> = {
  script: () =>
    `tssh_pacs() { t_path=$(pacman-conf DBPath) && find "$t_path" -path '*/local/*/desc' -exec cat {} +; }
tssh_query tssh_pacs`,
  parse(printed) {
    const entries = successfulOutput('pacman-conf', printed).split('%NAME%\n').slice(1);
    const packages = entries.map((entry): [string, Entry] => {
      const section = (name: string): string[] =>
        new RegExp(`^%${name}%\\n((?:.+\\n)*)`, 'm').exec(entry)?.[1]?.match(/^[^<>=\n]+/gm) ?? [];
      const [version = ''] = section('VERSION');
      return [
        entry.slice(0, entry.indexOf('\n')),
        { version, provides: section('PROVIDES'), needs: section('DEPENDS') },
      ];
    });
    return [new Map(packages)];
  },
};

const holds: Probe<readonly string[]> = {
  script: () => queryScript(['pacman-conf', 'IgnorePkg']),
  parse: (printed) => [successfulOutput('pacman-conf', printed).match(/\S+/g) ?? []],
};

const within = (name: string, from: string | undefined): string =>
  from === undefined ? name : `${from}/${name}`;

const offers = listProbe({
  argv: (names, { from }) => ['pacman', '-Si', '--', ...names.map((name) => within(name, from))],
  answers: ({ stderr }) => stderr.includes('was not found'),
  read: (stdout) => (name) => {
    const rows = [...stdout.matchAll(/^Name +: (\S+)\nVersion +: (\S+)/gm)].filter((row) => row[1] === name);
    const versions = rows.map(([, , version = '']) => version);
    // The first repository wins, whatever its version.
    return versions.length > 0 ? { candidate: versions[0], versions } : null;
  },
});

/** Whether a package provides the name. `-Sp` also accepts a group's name, so groups are excluded with `-Sg`. */
const providers: Probe<boolean> = {
  script: (names) =>
    names
      .flatMap((name) => [
        queryScript(['pacman', '-Spdd', '--', name]),
        queryScript(['pacman', '-Sg', '--', name]),
      ])
      .join('\n'),
  parse: ({ fields }, names) =>
    names.map((_, index) => String(fields[6 * index + 2]) === '0' && String(fields[6 * index + 5]) !== '0'),
};

const upgrades = listProbe({
  argv: () => ['pacman', '-Qu'],
  answers: ({ stderr }) => !stderr.includes('error'),
  read: (stdout) => () =>
    new Map([...stdout.matchAll(/^(\S+) \S+ -> (\S+)$/gm)].map(([, name = '', to = '']) => [name, to])),
});

const lastRefresh = lastRefreshProbe(STAMP, [CONFIG, '/etc/pacman.d/mirrorlist']);
const packageFile = fileProbe(['pacman', '-Qp']);

const run = (terms: Terms, argv: Argv, stamp?: string): RunCommand =>
  transaction({ plainLocks: ['/var/lib/pacman/db.lck'] }, terms, { steps: [argv], stamp });

const command = (mode: string, ...args: Argv): Argv => [
  'pacman',
  mode,
  '--noconfirm',
  '--noprogressbar',
  ...args,
];

const editConfig = (expressions: Argv): Argv => [
  ...['sed', '-E', '-i', '--follow-symlinks'],
  ...[...expressions.flatMap((expression) => ['-e', expression]), CONFIG],
];

const IGNORE_LINE = String.raw`^\s*IgnorePkg\s*=`;
const dropping = (name: string): string =>
  String.raw`/${IGNORE_LINE}/s#(=|\s)\s*${name.replace(/[^\w@-]/g, '[$&]')}(\s|$)#\1\2#g`;

function refuseUnhonoured({ skipVerify, recommends }: Terms): void {
  if (skipVerify)
    throw new HostError('pacman has no "skip_verify". Set "gpgcheck: false" on the repository.');
  if (recommends) throw new HostError('pacman has no "install_recommends". Name the optional packages.');
}

const wordFor = ({ name, version, file }: PackageRequest, { from }: Terms): string =>
  file ?? within(version === undefined ? name : `${name}=${version}`, from);

export function pacman(ask: Ask): PackageManager {
  const installed = (): Promise<ReadonlyMap<string, Entry>> => ask({ probe: database, key: '' });
  const offer: PackageManager['offer'] = (name, where) => ask({ probe: offers, key: listKey(name, where) });
  return {
    name: 'pacman',
    extension: '.pkg.tar',
    ...pacmanOrder,
    installed,
    leftovers: () => Promise.resolve(new Map()),
    holds: () => ask({ probe: holds, key: '' }),
    dependencies: async () => new Map([...(await installed())].map(([name, { needs }]) => [name, needs])),
    meanings: (name) => [{ name }],
    offer,
    isProvided: (key) => ask({ probe: providers, key }),
    upgradeOf: async (name, where) => (await offer(name, where))?.candidate,
    upgrades(terms) {
      if (terms?.from !== undefined)
        throw new HostError('pacman upgrades from all repositories. Remove "fromrepo".');
      return ask({ probe: upgrades, key: listKey('') });
    },
    inspect: async (path) => packageIn(path, await ask({ probe: packageFile, key: path })),
    lastRefresh: () => ask({ probe: lastRefresh, key: '' }),
    // Use -yy. With one -y, pacman misses lists that changed in the same second as its copy.
    refresh: (terms = {}) => ({ ...run(terms, command('-Syy'), STAMP), milestone: REFRESHED }),
    // `despite` is not needed: pacman installs a package that is named explicitly, even with a package hold.
    install(packages, terms) {
      refuseUnhonoured(terms);
      const words = packages.map((request) => wordFor(request, terms));
      return run(
        terms,
        command(
          packages.some(({ file }) => file) ? '-U' : '-S',
          ...(terms.reinstall ? [] : ['--needed']),
          '--',
          ...words,
        ),
      );
    },
    upgradeAll(terms) {
      refuseUnhonoured(terms);
      return run(terms, command('-Su'));
    },
    remove: (packages, terms) =>
      run(terms, command(terms.purge ? '-Rn' : '-R', '--', ...packages.map(({ name }) => name))),
    hold: (names, terms) =>
      run(terms, editConfig(names.map((name) => String.raw`/^\s*\[options\]/a IgnorePkg = ${name}`))),
    release: (names, terms) =>
      run(terms, editConfig([...names.map(dropping), String.raw`/${IGNORE_LINE}\s*$/d`])),
  };
}
