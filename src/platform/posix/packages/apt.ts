import type { RunCommand } from '../../operation.js';
import type { InstalledPackage, PackageManager, PackageOffer } from '../../packages.js';
import type { Ask, Probe } from '../../probe.js';
import { queryOutput, queryScript, successfulOutput } from '../query.js';
import { compareDebianParts } from './debian-version.js';

const LOCK_WAIT_SECONDS = 300;
const ROW = ['Package', 'Architecture', 'Status', 'Version', 'Provides']
  .map((field) => `\${${field}}`)
  .join('\\t');

const database: Probe<ReadonlyMap<string, InstalledPackage>> = {
  script: () => queryScript(['dpkg-query', '--show', `--showformat=${ROW}\\n`]),
  parse(printed) {
    const rows = successfulOutput('dpkg-query', printed)
      .split('\n')
      .map((row) => row.split('\t'));
    const native = rows.find(([name]) => name === 'dpkg')?.[1];
    const packages = new Map<string, InstalledPackage>();
    for (const [name, architecture = '', status = '', version = '', provides = ''] of rows) {
      const [wanted, , state] = status.split(' ');
      if (!name || state === undefined || state === 'not-installed' || state === 'config-files') continue;
      const usable = state === 'installed' || state.startsWith('triggers-');
      packages.set(architecture === native || architecture === 'all' ? name : `${name}:${architecture}`, {
        version,
        provides: provides.match(/(?<=^|, )[^\s,]+/g) ?? [],
        held: wanted === 'hold',
        ...(!usable && { broken: `${state}; run "dpkg --configure -a" on the host to finish or see why` }),
      });
    }
    return [packages];
  },
};

const offers: Probe<PackageOffer | null> = {
  // Unless told not to, apt takes an unknown name with a dot or a plus for a regular expression.
  script: (names) =>
    names
      .map((name) => queryScript(['apt-cache', '-o', 'APT::Cmd::Pattern-Only=true', 'policy', '--', name]))
      .join('\n'),
  parse: (printed, names) =>
    names.map((name, index) => {
      const { stdout } = queryOutput(printed, index);
      if (!stdout.startsWith(`${name.replace(/:.*/, '')}:`)) return null;
      const candidate = /^ {2}Candidate: (\d\S*)/m.exec(stdout)?.[1];
      const versions = [...stdout.matchAll(/^ (?:\*{3}| {3}) (\d\S*) -?\d+$/gm)].map(
        ([, version = '']) => version,
      );
      return { versions, ...(candidate !== undefined && { candidate }) };
    }),
};

const aptGet = (...args: readonly string[]): RunCommand => ({
  kind: 'run',
  command: ['apt-get', '-q', '-y', '-o', `DPkg::Lock::Timeout=${LOCK_WAIT_SECONDS}`, ...args],
  env: {
    DEBIAN_FRONTEND: 'noninteractive',
    APT_LISTCHANGES_FRONTEND: 'none',
    UCF_FORCE_CONFFOLD: '1',
    LC_ALL: 'C',
  },
  umask: 0o022,
  uninterruptible: true,
});

export const apt = (ask: Ask): PackageManager => ({
  installed: () => ask({ probe: database, key: '' }),
  offer: (key) => ask({ probe: offers, key }),
  compareParts: compareDebianParts,
  refresh: () => aptGet('update'),
  install: (packages, { recommends }) =>
    aptGet(
      ...['-o', 'DPkg::Options::=--force-confdef', '-o', 'DPkg::Options::=--force-confold'],
      ...(packages.some(({ version }) => version !== undefined) ? ['--allow-downgrades'] : []),
      ...(recommends === undefined ? [] : [recommends ? '--install-recommends' : '--no-install-recommends']),
      'install',
      '--',
      ...packages.map(({ name, version }) => (version === undefined ? name : `${name}=${version}`)),
    ),
});
