import type { Facts } from '../../api/facts.js';
import type { InstalledPackage, PackageManager } from '../../api/packages.js';
import { HostError, type Ask, type Probe } from '../../api/probe.js';
import { queryOutput, queryScript, successfulOutput } from '../commands/query.js';
import { quoteAll } from '../quote.js';
import { fileProbe, packageIn } from './list-probe.js';
import { rpmOrder } from './rpm-version.js';

export const RPM_LOCKS = ['/var/lib/rpm/.rpm.lock', '/usr/lib/sysimage/rpm/.rpm.lock'];

const VERSION = '%|EPOCH?{%{EPOCH}:}|%{VERSION}-%{RELEASE}';
const ARCHITECTURE = /\.(noarch|x86_64|i[3-6]86|aarch64|armv7hl|ppc64le|s390x|riscv64)$/;

// A kernel provides tens of thousands of symbols, which nobody installs by name.
const SYMBOLS = String.raw`^ (kernel|ksym|kmod|firmware|modalias)\(`;

/** The name under which a package is known: with its architecture only if that is foreign. */
export const rpmName = (name: string, architecture: string, native: unknown): string =>
  architecture === native || architecture === 'noarch' || !ARCHITECTURE.test(`.${architecture}`)
    ? name
    : `${name}.${architecture}`;

/** rpm shows an epoch of 0 in one place and not in another. */
export const withoutZeroEpoch = (version: string): string => version.replace(/^0:/, '');

/** Keyed by the native architecture. */
const database: Probe<ReadonlyMap<string, InstalledPackage>> = {
  script() {
    const rpm = quoteAll(['rpm', '-qa', '--qf', `%{NAME} %{ARCH} ${VERSION}\\n[ %{PROVIDENAME}\\n]`]);
    // The pipe hides rpm's exit status, so "end" is printed to show that it succeeded.
    return `tssh_rpms() { { ${rpm} && echo end; } | grep -vE '${SYMBOLS}'; }\ntssh_query tssh_rpms`;
  },
  parse(printed, [native]) {
    const { stdout, stderr } = queryOutput(printed);
    const entries = stdout.split(/\n(?=\S)/);
    if (entries.pop() !== 'end\n') throw new HostError(`rpm failed: ${stderr.trim().slice(-1000)}`);
    const packages = new Map<string, InstalledPackage>();
    for (const entry of entries) {
      const [bare = '', architecture = '', version = '', ...provides] = entry.split(/\s+/);
      if (bare === 'gpg-pubkey') continue;
      const name = rpmName(bare, architecture, native);
      packages.set(name, together({ version: withoutZeroEpoch(version), provides }, packages.get(name)));
    }
    return [packages];
  },
};

function together(one: InstalledPackage, other: InstalledPackage | undefined): InstalledPackage {
  if (!other) return one;
  const [older, newer] = rpmOrder.compare(one.version, other.version) < 0 ? [one, other] : [other, one];
  const alongside = [older.version, ...(other.alongside ?? [])].sort(rpmOrder.compare);
  return { ...newer, alongside };
}

const dependencies: Probe<ReadonlyMap<string, readonly string[]>> = {
  script: () => queryScript(['rpm', '-qa', '--qf', '%{NAME} %{ARCH}[ %{REQUIRENAME}]\\n']),
  parse(printed, [native]) {
    const rows = successfulOutput('rpm', printed).split('\n');
    const words = rows.map((row) => row.split(' '));
    return [new Map(words.map(([name = '', arch = '', ...needs]) => [rpmName(name, arch, native), needs]))];
  },
};

const packageFile = fileProbe(['rpm', '-qp', '--nosignature', '--qf', `%{NAME} ${VERSION}`]);

/** `postgresql-9.4.1-1.ru7` may be a name, a name with a version, or a name with a version and a release. */
function meanings(written: string, native: string): ReturnType<PackageManager['meanings']> {
  const architecture = ARCHITECTURE.exec(written)?.[1] ?? native;
  const bare = written.replace(ARCHITECTURE, '');
  const splits = [/^(.+)-(\d[^-]*-[^-]+)$/, /^(.+)-(\d[^-]*)$/].map((form) => form.exec(bare)?.slice(1));
  return [[bare], ...splits].flatMap(([name, version] = []) =>
    name === undefined ? [] : [{ name: rpmName(name, architecture, native), version }],
  );
}

type Shared = 'extension' | 'installed' | 'leftovers' | 'dependencies' | 'meanings' | 'inspect';

/** What dnf, yum and zypper have in common. */
export function rpm(ask: Ask, facts: Facts): Pick<PackageManager, Shared | keyof typeof rpmOrder> {
  const key = nativeOf(facts);
  return {
    extension: '.rpm',
    ...rpmOrder,
    installed: () => ask({ probe: database, key }),
    leftovers: () => Promise.resolve(new Map()),
    dependencies: () => ask({ probe: dependencies, key }),
    meanings: (name) => meanings(name, key),
    async inspect(path) {
      const { name, version } = packageIn(path, await ask({ probe: packageFile, key: path }));
      return { name, version: withoutZeroEpoch(version) };
    },
  };
}

export const nativeOf = ({ cpuarch }: Facts): string =>
  typeof cpuarch === 'string' ? cpuarch.replace(/^armv7l$/, 'armv7hl') : '';

/** A name, and the `.i686` that ends it if it has one. */
export function splitArchitecture(name: string): [bare: string, suffix: string] {
  const suffix = ARCHITECTURE.exec(name)?.[0] ?? '';
  return [name.slice(0, name.length - suffix.length), suffix];
}
