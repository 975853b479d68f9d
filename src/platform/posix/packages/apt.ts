import type { Facts } from '../../api/facts.js';
import type { RunCommand } from '../../api/operation.js';
import type {
  PackageManager,
  PackageOffer,
  PackageRequest,
  Repositories,
  Terms,
} from '../../api/packages.js';
import type { Ask, Probe } from '../../api/probe.js';
import { debianOrder } from './debian-version.js';
import { database, dependencies, type Database } from './dpkg.js';
import { lastRefreshProbe, REFRESHED } from './last-refresh.js';
import { fileProbe, listKey, listProbe, packageIn } from './list-probe.js';
import {
  lockWaitSeconds,
  transaction,
  type Argv,
  type ManagerProfile,
  type Transaction,
} from './transaction.js';

const STAMP = '/var/lib/apt/lists/tssh-refreshed';
const PROFILE: ManagerProfile = {
  kernelLocks: [
    '/var/lib/dpkg/lock-frontend',
    '/var/lib/dpkg/lock',
    '/var/lib/apt/lists/lock',
    '/var/cache/apt/archives/lock',
  ],
  env: {
    DEBIAN_FRONTEND: 'noninteractive',
    APT_LISTCHANGES_FRONTEND: 'none',
    APT_LISTBUGS_FRONTEND: 'none',
    UCF_FORCE_CONFFOLD: '1',
  },
};

// Unless told not to, apt takes an unknown name with a dot or a plus for a regular expression.
const LITERAL = ['-o', 'APT::Cmd::Pattern-Only=true'];
const KEEP_LOCAL_FILES = ['-o', 'DPkg::Options::=--force-confdef', '-o', 'DPkg::Options::=--force-confold'];

const target = ({ from }: Repositories): Argv => (from === undefined ? [] : ['-t', from]);
const wholeUpgrade = (mayRemove = false): Argv =>
  mayRemove ? ['dist-upgrade'] : ['--with-new-pkgs', 'upgrade'];

const offers = listProbe<PackageOffer | null>({
  argv: (names, repositories) => ['apt-cache', ...LITERAL, ...target(repositories), 'policy', '--', ...names],
  read: (stdout) => (name) => {
    const entry = stdout.split(/^(?=\S)/m).find((text) => text.startsWith(`${name}:\n`)) ?? '';
    const candidate = /^ {2}Candidate: (\d\S*)/m.exec(entry)?.[1];
    const versions = entry.match(/(?<=^ (?:\*{3}| {3}) )\d\S*(?= -?\d+(?: \(.*\))?$)/gm);
    return versions && { versions, candidate };
  },
});

const providers = listProbe({
  argv: (names) => ['apt-cache', ...LITERAL, 'showpkg', '--', ...names],
  answers: ({ stderr }) => stderr.includes('No packages found'),
  read: (stdout) => (name) =>
    stdout
      .split(/^Package: /m)
      .some((entry) => entry.startsWith(`${name}\n`) && /^Reverse Provides: *\n\S/m.test(entry)),
});

const upgradesProbe = (mayRemove: boolean): Probe<Map<string, string>> =>
  listProbe({
    argv: (_, repositories) => ['apt-get', '--simulate', ...target(repositories), ...wholeUpgrade(mayRemove)],
    read: (stdout) => () =>
      new Map(
        [...stdout.matchAll(/^Inst (\S+) (?:\[\S+\] )?\((\S+)/gm)].map(([, name = '', to = '']) => [
          name,
          to,
        ]),
      ),
  });
const [safeUpgrades, fullUpgrades] = [upgradesProbe(false), upgradesProbe(true)];

const lastRefresh = lastRefreshProbe(STAMP, [
  '/etc/apt/sources.list',
  '/etc/apt/sources.list.d',
  '/etc/apt/trusted.gpg.d',
]);
const packageFile = fileProbe(['dpkg-deb', '--show', '--showformat=${Package} ${Version}']);

const aptGet = (terms: Terms, ...args: Argv): Argv => [
  ...['apt-get', '-q', '-y', '-o', `DPkg::Lock::Timeout=${lockWaitSeconds(terms)}`],
  ...args,
];

const bringing = (terms: Terms): Argv => [
  ...KEEP_LOCAL_FILES,
  ...target(terms),
  ...(terms.recommends === undefined ? [] : [`--${terms.recommends ? '' : 'no-'}install-recommends`]),
  ...(terms.skipVerify ? ['--allow-unauthenticated'] : []),
];

const wordFor = ({ name, version, file }: PackageRequest): string =>
  file ?? (version === undefined ? name : `${name}=${version}`);

const run = (terms: Terms, work: Transaction): RunCommand => transaction(PROFILE, terms, work);
const mark = (how: string, names: Argv): Argv => ['apt-mark', how, ...names];

/** needrestart, which apt runs last, prints each restart's command under this heading, and then what it left alone. */
function restartedIn(stdout: string): string[] {
  const commands = /^Restarting services\.\.\.\r?\n((?:\r?\n)?(?: .*\r?\n)*)/m.exec(stdout)?.[1] ?? '';
  return (
    commands.match(/(?<=^ systemctl restart(?: \S+)* )\S+|(?<=^ service )\S+|(?<=restart\.d\/)\S+/gm) ?? []
  );
}

export function apt(ask: Ask, { osarch }: Facts): PackageManager {
  const read = (): Promise<Database> => ask({ probe: database, key: '' });
  const offer: PackageManager['offer'] = (name, where) => ask({ probe: offers, key: listKey(name, where) });
  return {
    name: 'apt',
    extension: '.deb',
    ...debianOrder,
    installed: async () => (await read()).installed,
    leftovers: async () => (await read()).leftovers,
    holds: async () => (await read()).holds,
    dependencies: () => ask({ probe: dependencies, key: '' }),
    meanings(written) {
      const [name = '', architecture] = written.split(':');
      return [{ name: architecture === osarch || architecture === 'all' ? name : written }];
    },
    offer,
    isProvided: (name) => ask({ probe: providers, key: listKey(name) }),
    upgradeOf: async (name, where) => (await offer(name, where))?.candidate,
    upgrades: (terms) =>
      ask({ probe: terms?.mayRemove ? fullUpgrades : safeUpgrades, key: listKey('', terms) }),
    inspect: async (path) => packageIn(path, await ask({ probe: packageFile, key: path })),
    lastRefresh: () => ask({ probe: lastRefresh, key: '' }),
    refresh: (terms = {}) => ({
      // Without Error-Mode=any, apt only warns about a mirror that it cannot reach.
      ...run(terms, { steps: [aptGet(terms, '-o', 'APT::Update::Error-Mode=any', 'update')], stamp: STAMP }),
      milestone: REFRESHED,
    }),
    install(packages, terms, despite = []) {
      const downgrades = packages.some(({ downgrade }) => downgrade) ? ['--allow-downgrades'] : [];
      const options = [
        ...LITERAL,
        ...bringing(terms),
        ...downgrades,
        ...(terms.reinstall ? ['--reinstall'] : []),
      ];
      const install = aptGet(terms, ...options, 'install', '--', ...packages.map(wordFor));
      if (despite.length === 0) return run(terms, { steps: [install] });
      return run(terms, { steps: [mark('unhold', despite), install], lastly: mark('hold', despite) });
    },
    upgradeAll: (terms) =>
      run(terms, { steps: [aptGet(terms, ...bringing(terms), ...wholeUpgrade(terms.mayRemove))] }),
    remove: (packages, terms) =>
      run(terms, {
        steps: [aptGet(terms, ...LITERAL, terms.purge ? 'purge' : 'remove', '--', ...packages.map(wordFor))],
      }),
    restartedIn,
    hold: (names, terms) => run(terms, { steps: [mark('hold', names)] }),
    release: (names, terms) => run(terms, { steps: [mark('unhold', names)] }),
  };
}
