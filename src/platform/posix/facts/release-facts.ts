import type { Facts } from '../../api/facts.js';
import { plainWord, plainWords } from '../../shell/plain-text.js';

/** Salt's `os` and `os_family` for each `ID` of /etc/os-release. */
const SYSTEMS = new Map<string, readonly [os: string, family: string]>([
  ['debian', ['Debian', 'Debian']],
  ['ubuntu', ['Ubuntu', 'Debian']],
  ['raspbian', ['Raspbian', 'Debian']],
  ['linuxmint', ['Mint', 'Debian']],
  ['rhel', ['RedHat', 'RedHat']],
  ['centos', ['CentOS', 'RedHat']],
  ['fedora', ['Fedora', 'RedHat']],
  ['rocky', ['Rocky', 'RedHat']],
  ['almalinux', ['AlmaLinux', 'RedHat']],
  ['ol', ['OEL', 'RedHat']],
  ['amzn', ['Amazon', 'RedHat']],
  ['suse', ['SUSE', 'Suse']],
  ['sles', ['SUSE', 'Suse']],
  ['opensuse', ['SUSE', 'Suse']],
  ['opensuse-leap', ['SUSE', 'Suse']],
  ['opensuse-tumbleweed', ['SUSE', 'Suse']],
  ['arch', ['Arch', 'Arch']],
  ['alpine', ['Alpine', 'Alpine']],
  ['gentoo', ['Gentoo', 'Gentoo']],
  ['freebsd', ['FreeBSD', 'FreeBSD']],
]);

/** From /etc/os-release, or on macOS from `sw_vers`. A host with neither is named after its kernel. */
export function releaseFacts(text: string, kernel: string, kernelRelease: string): Facts {
  const field = (name: string): string | undefined =>
    new RegExp(`^${name}[=:]\\s*?(["']?)(.*)\\1\\r?$`, 'm').exec(text)?.[2];
  const fullName = plainWords(field('NAME') ?? field('ProductName') ?? kernel);
  const id = field('ID') ?? '';
  const relative = [id, ...(field('ID_LIKE')?.split(' ') ?? [])].find((name) => SYSTEMS.has(name)) ?? '';
  const os =
    SYSTEMS.get(id)?.[0] ?? (kernel === 'Darwin' ? 'MacOS' : fullName.replace(/ (?:GNU\/)?Linux$/, ''));
  const release = plainWord(field('VERSION_ID') ?? field('ProductVersion') ?? (id ? '' : kernelRelease));
  const parts =
    release === '' ? [] : release.split('.').map((part) => (/^\d+$/.test(part) ? Number(part) : part));
  const [major = ''] = parts;
  return {
    os,
    os_family: SYSTEMS.get(relative)?.[1] ?? os,
    osfullname: fullName,
    osrelease: release,
    osrelease_info: parts,
    osmajorrelease: major,
    oscodename: plainWord(field('VERSION_CODENAME')),
    osfinger: [fingerName(id, os, fullName), id === 'ubuntu' ? release : major].filter(Boolean).join('-'),
  };
}

// Follows Salt, because state trees match on `osfinger`: `Debian-12`, but `Rocky Linux-9`.
const fingerName = (id: string, os: string, fullName: string): string =>
  id === 'debian' || id === 'ubuntu' ? os : fullName;
