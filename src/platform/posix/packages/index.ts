import type { Facts } from '../../api/facts.js';
import type { PackageManager } from '../../api/packages.js';
import { HostError, type Ask } from '../../api/probe.js';
import { apt } from './apt.js';
import { dnf } from './dnf.js';
import { pacman } from './pacman.js';
import { zypper } from './zypper.js';

const LACKING = new Map<unknown, string>([
  ['Alpine', 'apk'],
  ['Gentoo', 'Portage'],
  ['FreeBSD', 'pkg'],
  ['MacOS', 'Homebrew'],
]);

/** By /etc/os-release, not by what is on the path: a host may carry another system's tools. */
export function packageManager(ask: Ask, facts: Facts): PackageManager {
  const { os, os_family: family, osmajorrelease: major } = facts;
  if (family === 'Debian') return apt(ask, facts);
  if (family === 'RedHat') return dnf(typeof major === 'number' && major < 8 ? 'yum' : 'dnf', ask, facts);
  if (family === 'Suse') return zypper(ask, facts);
  if (family === 'Arch') return pacman(ask);
  throw new HostError(
    `tssh has no support for ${LACKING.get(family) ?? 'the package manager'} of this host (${JSON.stringify(os)}). ` +
      'It manages packages with apt, dnf, yum, zypper and pacman. Use cmd.run with "unless".',
  );
}
