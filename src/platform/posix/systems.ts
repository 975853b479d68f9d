// What differs between POSIX systems. It is decided from the facts alone, so that the compiler can use it too.
import type { Facts, Feature } from '../api/facts.js';
import type { PackageManager } from '../api/packages.js';
import { HostError } from '../api/probe.js';
import type { VersionOrder } from '../api/versions.js';
import { apkOrder } from './packages/apk-version.js';
import { debianOrder } from './packages/debian-version.js';
import { pacmanOrder } from './packages/pacman-version.js';
import { rpmOrder } from './packages/rpm-version.js';

type Init = 'systemd' | 'openrc' | 'sysvinit';

interface System {
  readonly packages?: { readonly name: PackageManager['name']; readonly order: VersionOrder };
  /** Its /etc/init.d has SysV scripts, which also work in a container that runs no init system. */
  readonly hasSysvScripts?: boolean;
  /** The system's own tools that tssh has no support for, by name. */
  readonly unsupported?: Partial<Record<Feature, string>>;
}

/** By `os_family`, not by what is on the path: a host may carry another system's tools. */
const SYSTEMS = new Map<unknown, System>([
  ['Debian', { packages: { name: 'apt', order: debianOrder }, hasSysvScripts: true }],
  ['RedHat', { packages: { name: 'dnf', order: rpmOrder }, hasSysvScripts: true }],
  ['Suse', { packages: { name: 'zypper', order: rpmOrder }, hasSysvScripts: true }],
  ['Arch', { packages: { name: 'pacman', order: pacmanOrder } }],
  ['Alpine', { packages: { name: 'apk', order: apkOrder } }],
  ['Gentoo', { unsupported: { packages: 'Portage' } }],
  ['FreeBSD', { unsupported: { packages: 'pkg', services: 'rc.d', accounts: 'pw' } }],
  ['MacOS', { unsupported: { packages: 'Homebrew', services: 'launchd', accounts: 'dscl' } }],
]);

const SUPPORTED: Readonly<Record<Feature, string>> = {
  packages: 'tssh manages packages with apt, dnf, yum, zypper, pacman and apk',
  services: 'tssh manages services with systemd, OpenRC or SysV init',
  accounts: 'tssh manages accounts only on Linux',
  systemd: 'It needs systemd',
  linux: 'It needs Linux',
};

const systemOf = (facts: Facts): System => SYSTEMS.get(facts.os_family) ?? {};

function initOf(facts: Facts): Init | undefined {
  const { kernel, init } = facts;
  if (kernel !== 'Linux') return undefined;
  if (init === 'systemd' || init === 'openrc' || init === 'sysvinit') return init;
  return systemOf(facts).hasSysvScripts ? 'sysvinit' : undefined;
}

/** A fact that is absent, as it may be from a `--facts` file, rules nothing out. */
function has(feature: Feature, facts: Facts): boolean {
  const { kernel = 'Linux', os_family: family, init } = facts;
  if (feature === 'packages') return family === undefined || systemOf(facts).packages !== undefined;
  if (kernel !== 'Linux') return false;
  if (init === undefined) return true;
  if (feature === 'services') return initOf({ ...facts, kernel }) !== undefined;
  return feature !== 'systemd' || init === 'systemd';
}

function explain(feature: Feature, facts: Facts): string {
  const system = JSON.stringify(facts.os ?? facts.os_family ?? facts.kernel ?? 'unknown');
  const tool = systemOf(facts).unsupported?.[feature];
  const isOfInit = feature === 'services' || feature === 'systemd';
  const detail = tool ? `, with ${tool}` : isOfInit ? `, with the init ${JSON.stringify(facts.init)}` : '';
  return `${SUPPORTED[feature]}, and this host is ${system}${detail}. Use cmd.run with "unless".`;
}

/** Says why tssh cannot use this feature on the host. Undefined if it can. */
export const whyLacking = (feature: Feature, facts: Facts): string | undefined =>
  has(feature, facts) ? undefined : explain(feature, facts);

function required<Found>(found: Found | undefined, feature: Feature, facts: Facts): Found {
  if (found === undefined) throw new HostError(explain(feature, facts));
  return found;
}

/** The host's package manager and its order of versions. Throws a HostError if tssh knows neither. */
export const packagesOf = (facts: Facts): NonNullable<System['packages']> =>
  required(systemOf(facts).packages, 'packages', facts);

/** The host's service manager. Throws a HostError if tssh does not know it. */
export const serviceManagerOf = (facts: Facts): Init => required(initOf(facts), 'services', facts);

export function requireFeature(feature: Feature, facts: Facts): void {
  if (!has(feature, facts)) throw new HostError(explain(feature, facts));
}
