import type { Facts } from '../../api/facts.js';
import type { RunCommand } from '../../api/operation.js';
import type { PackageManager, PackageRequest, Repositories, Terms } from '../../api/packages.js';
import type { Ask, Probe } from '../../api/probe.js';
import functions from './dnf.sh';
import { lastRefreshProbe, REFRESHED } from './last-refresh.js';
import { listProbe } from './list-probe.js';
import { rpmLists, type Listed, type Probes } from './rpm-lists.js';
import { rpm, RPM_LOCKS, splitArchitecture } from './rpm.js';
import { transaction, type Argv, type ManagerProfile, type Transaction } from './transaction.js';

type Program = 'dnf' | 'yum';

const PROFILE: ManagerProfile = {
  functions,
  kernelLocks: [...RPM_LOCKS, '/run/dnf/rpmtransaction.lock'],
  pidLocks: [
    '/var/lib/dnf/rpmdb_lock.pid',
    '/var/cache/dnf/metadata_lock.pid',
    '/var/cache/dnf/download_lock.pid',
    '/var/run/yum.pid',
  ],
};

/** Where yum, dnf 4 and dnf 5 keep their package holds. `HOLD` matches one entry in any of their formats. */
const HOLD_FILES =
  '/etc/yum/pluginconf.d/versionlock.list /etc/dnf/plugins/versionlock.list /etc/dnf/versionlock.toml';
const HOLD = /^(?:name *= *"(.+?)"|(?:\d+:)?([\w*][^\s=]*)-[^\s-]+-[^\s-]+$)/gm;

const holds: Probe<readonly string[]> = {
  script: () => `cat ${HOLD_FILES} 2>/dev/null`,
  parse: ({ fields }) => [[...String(fields[0]).matchAll(HOLD)].map(([, five, four]) => five ?? four ?? '')],
};

/** Parses a package table. dnf wraps a long row, so columns may be separated by a newline. */
const listed = (table: string): Listed[] =>
  [...table.matchAll(/^(\S+)\.(\w+)\s+(\S+-\S+)\s+\S+/gm)].flatMap(
    ([, name = '', architecture = '', version = '']) =>
      architecture === 'src' ? [] : [{ name, architecture, version }],
  );

const choosing = ({ from, enable, disable }: Repositories): Argv => [
  ...(from === undefined ? [] : ['--disablerepo=*', `--enablerepo=${from}`]),
  ...(disable === undefined ? [] : [`--disablerepo=${disable}`]),
  ...(enable === undefined ? [] : [`--enablerepo=${enable}`]),
];

const start = (program: Program, repositories: Repositories, ...args: Argv): Argv => [
  ...[program, '--setopt=exit_on_lock=1', ...choosing(repositories)],
  ...args,
];

function probesOf(program: Program): Probes & { readonly stamp: string } {
  const cached = (where: Repositories, ...args: Argv): Argv => start(program, where, '-q', '-C', ...args);
  const stamp = `/var/cache/${program}/tssh-refreshed`;
  return {
    stamp,
    holds,
    lastRefresh: lastRefreshProbe(stamp, ['/etc/yum.repos.d', '/etc/dnf/repos.override.d']),
    offers: listProbe({
      functions,
      // Not with -q, which in dnf 5 also hides that nothing matched.
      argv: (names, where) => start(program, where, '-C', 'list', '--showduplicates', ...names),
      answers: ({ stderr }) => /no match/i.test(stderr),
      read(stdout) {
        const rows = listed(stdout);
        return () => rows;
      },
    }),
    // dnf 5's "provides" needs the file lists, which a refresh does not fetch. yum has no "repoquery".
    providers:
      program === 'dnf'
        ? listProbe({
            functions,
            argv: (names, where) =>
              cached(where, 'repoquery', `--whatprovides=${names.join(',')}`, '--provides'),
            read: (stdout) => (name) => stdout.split('\n').some((line) => line.split(' ')[0] === name),
          })
        : listProbe({
            argv: (names, where) => cached(where, 'provides', ...names),
            answers: ({ stderr }) => /no match/i.test(stderr),
            read: (stdout) => (name) =>
              [...stdout.matchAll(/^(?:Provide|Other) *: (\S+)/gm)].some(([, provided]) => provided === name),
          }),
    upgrades: listProbe({
      functions,
      argv: (_, where) => cached(where, 'check-update'),
      answers: ({ exitCode }) => exitCode === 100,
      read: (stdout) => () => listed(stdout.replace(/^Obsoleting .*/ms, '')),
    }),
  };
}

const PROBES = { dnf: probesOf('dnf'), yum: probesOf('yum') };

function wordFor({ name, version, file }: PackageRequest): string {
  const [bare, architecture] = splitArchitecture(name);
  return file ?? (version === undefined ? name : `${bare}-${version}${architecture}`);
}

/** The manager for dnf or yum, which share most commands. */
export function dnf(program: Program, ask: Ask, facts: Facts): PackageManager {
  const { stamp, ...probes } = PROBES[program];
  const run = (terms: Terms, work: Transaction): RunCommand => transaction(PROFILE, terms, work);
  const bring = (terms: Terms, ...args: Argv): Argv => {
    const { recommends, skipVerify } = terms;
    const weak =
      recommends === undefined || program === 'yum' ? [] : [`--setopt=install_weak_deps=${+recommends}`];
    return start(program, terms, '-y', ...weak, ...(skipVerify ? ['--nogpgcheck'] : []), ...args);
  };
  const lock = (how: string, names: Argv): Argv => start(program, {}, '-y', 'versionlock', how, ...names);
  // yum matches the pattern against a package hold's whole line, which has the epoch and version.
  const unlock = (names: Argv): Argv =>
    lock('delete', program === 'yum' ? names.map((name) => `*:${name}-[0-9]*`) : names);
  return {
    name: program,
    ...rpm(ask, facts),
    ...rpmLists(ask, facts, probes),
    refresh(terms = {}) {
      // The stamp says that all repositories were refreshed, so here `from` enables one and disables none.
      const where = {
        enable: [terms.from, terms.enable].filter(Boolean).join(',') || undefined,
        disable: terms.disable,
      };
      const make = (...args: Argv): Argv => start(program, where, '-y', ...args);
      const steps =
        program === 'dnf'
          ? [make('makecache', '--refresh')]
          : [make('clean', 'expire-cache'), make('makecache')];
      // The milestone names the repositories, because one that a step enables needs a refresh of its own.
      return { ...run(terms, { steps, stamp }), milestone: [REFRESHED, ...choosing(where)].join(' ') };
    },
    install(packages, terms, despite = []) {
      const down = packages.filter(({ downgrade }) => downgrade && program === 'yum');
      const steps = Object.entries({
        [terms.reinstall ? 'reinstall' : 'install']: packages.filter((each) => !down.includes(each)),
        downgrade: down,
      })
        .filter(([, requests]) => requests.length > 0)
        .map(([command, requests]) => bring(terms, command, ...requests.map(wordFor)));
      if (despite.length === 0) return run(terms, { steps });
      return run(terms, { steps: [unlock(despite), ...steps], lastly: lock('add', despite) });
    },
    upgradeAll: (terms) => run(terms, { steps: [bring(terms, 'upgrade')] }),
    remove(packages, terms) {
      const options = terms.keepsDependencies ? ['--setopt=clean_requirements_on_remove=0'] : [];
      return run(terms, {
        steps: [start(program, {}, '-y', ...options, 'remove', ...packages.map(wordFor))],
      });
    },
    hold: (names, terms) => run(terms, { steps: [lock('add', names)] }),
    release: (names, terms) => run(terms, { steps: [unlock(names)] }),
  };
}
