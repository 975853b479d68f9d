import type { RunCommand } from '../../api/operation.js';
import type {
  InstalledPackage,
  PackageManager,
  PackageOffer,
  PackageRequest,
  Terms,
} from '../../api/packages.js';
import { HostError, type Ask, type Probe } from '../../api/probe.js';
import { newestFirst } from '../../api/versions.js';
import { queryOutput, queryScript, successfulOutput } from '../commands/query.js';
import { apkOrder } from './apk-version.js';
import functions from './apk.sh';
import { lastRefreshProbe, REFRESHED } from './last-refresh.js';
import { fileProbe, listKey, listProbe, packageIn } from './list-probe.js';
import { transaction, type Argv, type Transaction } from './transaction.js';

const STAMP = '/var/cache/apk/tssh-refreshed';

type Entry = InstalledPackage & { readonly needs: readonly string[] };

// The database also lists every file, so only these lines are sent: name, version, provides, depends and faults.
const database: Probe<ReadonlyMap<string, Entry>> = {
  script: () => queryScript(['sed', '-n', '/^[PVpDf]:/p', '/lib/apk/db/installed']),
  parse(printed) {
    const entries = successfulOutput("Reading apk's database", printed).split(/^P:/m).slice(1);
    const packages = entries.map((entry): [string, Entry] => {
      const field = (letter: string): string => new RegExp(`\\n${letter}:(.*)`).exec(entry)?.[1] ?? '';
      const names = (letter: string): string[] => field(letter).match(/(?<=^| )[^ !<>=~]+/g) ?? [];
      const broken = /[fs]/.test(field('f')) ? 'only partly installed. Run "apk fix"' : undefined;
      return [
        entry.slice(0, entry.indexOf('\n')),
        { version: field('V'), provides: names('p'), needs: names('D'), broken },
      ];
    });
    return [new Map(packages)];
  },
};

/** A package is held if its line in the world forbids it, or limits it to a version with `=`, `~` or `<`. */
const HELD = /(?<=^!)[^\s@<>=~]+$|^[^\s!@<>=~]+(?=(?:@[^\s<>=~]+)?[=~<])/gm;

const holds: Probe<readonly string[]> = {
  script: () => queryScript(['cat', '/etc/apk/world']),
  parse: (printed) => [successfulOutput("Reading apk's world", printed).match(HELD) ?? []],
};

const query = (...args: Argv): Argv => ['apk', '--cache-max-age', '5000000', ...args];

/** For each version, the tags of the repositories that have it. An untagged one has the tag "". */
const policies = listProbe<ReadonlyMap<string, readonly string[]>>({
  argv: (names) => query('policy', '--', ...names),
  read: (stdout) => (name) => {
    const entry = stdout.split(/^(?=\S)/m).find((text) => text.startsWith(`${name} policy:\n`)) ?? '';
    return new Map(
      [...entry.matchAll(/^ {2}(\S+):\n((?: {4}.*\n)*)/gm)].map(([, version = '', places = '']) => [
        version,
        [...places.matchAll(/^ {4}(?:@(\S+) )?/gm)].map(([, tag = '']) => tag),
      ]),
    );
  },
});

const providers: Probe<boolean> = {
  script: (names) =>
    names.map((name) => queryScript(query('search', '-q', '--exact', '--', name))).join('\n'),
  parse: (printed, names) => names.map((_, index) => queryOutput(printed, index).stdout.trim() !== ''),
};

const upgrades = listProbe({
  argv: () => query('upgrade', '--simulate', '--no-self-upgrade'),
  read: (stdout) => () =>
    new Map(
      [...stdout.matchAll(/^\([\d/ ]+\) Upgrading ([^\s@]+)\S* \(\S+ -> (\S+)\)/gm)].map(
        ([, name = '', to = '']) => [name, to],
      ),
    ),
});

const lastRefresh = lastRefreshProbe(STAMP, [
  '/etc/apk/repositories',
  '/etc/apk/repositories.d',
  '/etc/apk/keys',
]);

const packageFile = fileProbe([
  ...['sh', '-c', `tar -xzOf "$1" .PKGINFO | sed -n 's/^pkgname = //p; s/^pkgver = //p' | tr '\\n' ' '`],
  'inspect',
]);

// apk waits for its lock by itself.
const run = (terms: Terms, work: Transaction): RunCommand => transaction({ functions }, terms, work);

function bring({ skipVerify, recommends }: Terms, ...args: Argv): Argv {
  if (recommends) throw new HostError('apk has no "install_recommends". Name the further packages.');
  return ['apk', ...(skipVerify ? ['--allow-untrusted'] : []), ...args];
}

const tagOf = ({ from }: Pick<Terms, 'from'> = {}): string => from?.replace(/^@/, '') ?? '';

function wordFor({ name, version, file }: PackageRequest, terms: Terms): string {
  const tag = tagOf(terms);
  return file ?? `${name}${tag && `@${tag}`}${version === undefined ? '' : `=${version}`}`;
}

export function apk(ask: Ask): PackageManager {
  const installed = (): Promise<ReadonlyMap<string, Entry>> => ask({ probe: database, key: '' });
  const offer: PackageManager['offer'] = async (name, where): Promise<PackageOffer | null> => {
    const usable = [...(await ask({ probe: policies, key: listKey(name) }))].filter(([, tags]) =>
      tags.includes(tagOf(where)),
    );
    const versions = newestFirst(
      usable.map(([version]) => version),
      apkOrder,
    );
    return versions.length > 0 ? { candidate: versions[0], versions } : null;
  };
  return {
    name: 'apk',
    extension: '.apk',
    ...apkOrder,
    installed,
    leftovers: () => Promise.resolve(new Map()),
    holds: () => ask({ probe: holds, key: '' }),
    dependencies: async () => new Map([...(await installed())].map(([name, { needs }]) => [name, needs])),
    meanings: (name) => [{ name }],
    offer,
    // The search also finds a real package, which may be in a tagged repository that the step does not name.
    async isProvided(name) {
      const [found, real] = await Promise.all([
        ask({ probe: providers, key: name }),
        ask({ probe: policies, key: listKey(name) }),
      ]);
      return found && real.size === 0;
    },
    upgradeOf: async (name, where) => (await offer(name, where))?.candidate,
    upgrades(terms) {
      if (terms?.from !== undefined)
        throw new HostError('apk upgrades from all repositories. Remove "fromrepo".');
      return ask({ probe: upgrades, key: listKey('') });
    },
    inspect: async (path) => packageIn(path, await ask({ probe: packageFile, key: path })),
    lastRefresh: () => ask({ probe: lastRefresh, key: '' }),
    refresh: (terms = {}) => ({
      ...run(terms, { steps: [['apk_update']], stamp: STAMP }),
      milestone: REFRESHED,
    }),
    install(packages, terms, despite = []) {
      if (terms.reinstall)
        throw new HostError('"reinstall" is not supported with apk. Run "apk fix" with cmd.run.');
      // Asking for a version or a file pins the package, so the pin is taken off again.
      const pinned = packages.filter(
        ({ name, version, file }) => (version ?? file) && !despite.includes(name),
      );
      return run(terms, {
        steps: [
          bring(terms, 'add', '--', ...packages.map((request) => wordFor(request, terms))),
          ...(pinned.length > 0 ? [['apk_unhold', ...pinned.map(({ name }) => name)]] : []),
        ],
        lastly: despite.length > 0 ? ['apk_hold', ...despite] : undefined,
      });
    },
    upgradeAll: (terms) => run(terms, { steps: [bring(terms, 'upgrade')] }),
    remove(packages, terms) {
      const names = packages.map(({ name }) => name);
      const remove = ['apk', 'del', '--rdepends', ...(terms.purge ? ['--purge'] : []), '--', ...names];
      return run(terms, {
        steps: terms.keepsDependencies ? [['apk_keep_dependencies', ...names], remove] : [remove],
      });
    },
    hold: (names, terms) => run(terms, { steps: [['apk_hold', ...names]] }),
    release: (names, terms) => run(terms, { steps: [['apk_unhold', ...names]] }),
  };
}
