import type { Facts } from '../../api/facts.js';
import type { RunCommand } from '../../api/operation.js';
import type { PackageManager, PackageRequest, Repositories, Terms } from '../../api/packages.js';
import { HostError, type Ask, type Probe } from '../../api/probe.js';
import { lastRefreshProbe, REFRESHED } from './last-refresh.js';
import { listProbe } from './list-probe.js';
import { rpmLists, type Listed } from './rpm-lists.js';
import { rpm, RPM_LOCKS, splitArchitecture } from './rpm.js';
import { transaction, type Argv, type ManagerProfile, type Transaction } from './transaction.js';

const STAMP = '/var/cache/zypp/tssh-refreshed';
const [WANTS_REBOOT, UPDATED_ITSELF, NOT_FOUND, SKIPPED_A_REPOSITORY] = [102, 103, 104, 106];
const PROFILE: ManagerProfile = {
  kernelLocks: RPM_LOCKS,
  pidLocks: ['/run/zypp.pid'],
  successCodes: [WANTS_REBOOT, UPDATED_ITSELF, SKIPPED_A_REPOSITORY],
};

// With this variable, a query takes no lock.
const READER = ['env', 'ZYPP_READONLY_HACK=1', 'zypper', '--non-interactive', '--no-refresh', '--xmlout'];

const only = (option: string, { from }: Repositories): Argv => (from === undefined ? [] : [option, from]);
const answers = ({ exitCode }: { exitCode: number | null }): boolean =>
  exitCode === NOT_FOUND || exitCode === SKIPPED_A_REPOSITORY;

function listed(xml: string, element: string): Listed[] {
  return (xml.match(new RegExp(`<${element} [^>]*>`, 'g')) ?? []).map((tag) => {
    const attribute = (name: string): string => new RegExp(` ${name}="([^"]*)"`).exec(tag)?.[1] ?? '';
    return { name: attribute('name'), architecture: attribute('arch'), version: attribute('edition') };
  });
}

const search = (where: Repositories, ...args: Argv): Argv => [
  ...[...READER, 'search', '--details', '--match-exact', '--type', 'package'],
  ...[...only('--repo', where), ...args],
];

const offers = listProbe({
  argv: (names, where) => search(where, '--', ...names.map((name) => splitArchitecture(name)[0])),
  answers,
  read(stdout) {
    const rows = listed(stdout, 'solvable');
    return () => rows;
  },
});

/**
 * The output does not say which name matched. So an unknown name may pass here, and zypper then refuses to
 * install it.
 */
const providers = listProbe({
  argv: (names, where) => search(where, '--provides', '--', ...names),
  answers,
  read: (stdout) => () => stdout.includes('<solvable '),
});

const upgrades = listProbe({
  argv: (_, where) => [...READER, 'list-updates', ...only('--repo', where)],
  answers,
  read: (stdout) => () => listed(stdout, 'update'),
});

const holds: Probe<readonly string[]> = {
  script: () => 'cat /etc/zypp/locks 2>/dev/null',
  parse: ({ fields }) => [String(fields[0]).match(/(?<=^solvable_name: *)\S+/gm) ?? []],
};

const lastRefresh = lastRefreshProbe(STAMP, ['/etc/zypp/repos.d']);

const command = (...args: Argv): Argv => ['zypper', '--non-interactive', ...args];
const run = (terms: Terms, work: Transaction): RunCommand => transaction(PROFILE, terms, work);

const bring = ({ skipVerify, recommends }: Terms, verb: string, ...args: Argv): Argv =>
  command(
    ...['--no-refresh', ...(skipVerify ? ['--no-gpg-checks'] : []), verb, '--auto-agree-with-licenses'],
    ...(recommends === undefined ? [] : [recommends ? '--recommends' : '--no-recommends']),
    ...args,
  );

const wordFor = ({ name, version, file }: PackageRequest): string =>
  file ?? (version === undefined ? name : `${name}=${version}`);

export function zypper(ask: Ask, facts: Facts): PackageManager {
  const lists = rpmLists(ask, facts, { offers, upgrades, providers, holds, lastRefresh });
  return {
    name: 'zypper',
    ...rpm(ask, facts),
    ...lists,
    upgrades(terms) {
      if (!terms?.mayRemove) return lists.upgrades(terms);
      throw new HostError(
        '"dist_upgrade" is not supported with zypper. Run "zypper dist-upgrade" with cmd.run.',
      );
    },
    refresh(terms = {}) {
      const { trustKeyOf, skipVerify } = terms;
      const steps = [
        ...(trustKeyOf === undefined ? [] : [command('--gpg-auto-import-keys', 'refresh', trustKeyOf)]),
        command(...(skipVerify ? ['--no-gpg-checks'] : []), 'refresh'),
      ];
      return { ...run(terms, { steps, stamp: STAMP }), milestone: REFRESHED };
    },
    install(packages, terms, despite = []) {
      const options = [
        ...only('--from', terms),
        ...(terms.reinstall ? ['--force'] : []),
        ...(packages.some(({ downgrade }) => downgrade) ? ['--oldpackage'] : []),
        // As with the other managers, a file that the operator names needs no signature.
        ...(packages.some(({ file }) => file) ? ['--allow-unsigned-rpm'] : []),
      ];
      const install = bring(terms, 'install', ...options, '--', ...packages.map(wordFor));
      if (despite.length === 0) return run(terms, { steps: [install] });
      const steps = [command('removelock', ...despite), install];
      return run(terms, { steps, lastly: command('addlock', ...despite) });
    },
    upgradeAll: (terms) => run(terms, { steps: [bring(terms, 'update', ...only('--repo', terms))] }),
    remove: (packages, terms) =>
      run(terms, { steps: [command('--no-refresh', 'remove', '--', ...packages.map(wordFor))] }),
    hold: (names, terms) => run(terms, { steps: [command('addlock', ...names)] }),
    release: (names, terms) => run(terms, { steps: [command('removelock', ...names)] }),
  };
}
