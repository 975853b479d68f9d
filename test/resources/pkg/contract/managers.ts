import { addDebs, addPacmanPackages, addRpms, pacmanFile, rpmFile } from '../../../lab/index.js';

const rpm = {
  publish: addRpms,
  fileOf: rpmFile,
  put: 'rpm -U',
  list: "rpm -qa --qf '%{NAME} %|EPOCH?{%{EPOCH}:}|%{VERSION}-%{RELEASE}\\n'",
  database: 'rpm',
};

/** How a test builds, installs and sees packages with each manager's own tools, and without tssh. */
export const MANAGERS = {
  apt: {
    kind: 'debian',
    publish: addDebs,
    fileOf: ({ name, version }) => `/srv/apt/${name}_${version.replace(':', '_')}_all.deb`,
    put: 'dpkg -i',
    list: "dpkg-query -W -f '${db:Status-Status} ${Package} ${Version}\\n' | sed -n 's/^installed //p'",
    database: 'dpkg-query',
    holds: 'apt-mark showhold',
    refreshes: / update$/,
  },
  dnf: { ...rpm, kind: 'dnf', holds: 'cat /etc/dnf/plugins/versionlock.list', refreshes: /makecache/ },
  zypper: { ...rpm, kind: 'zypper', holds: 'cat /etc/zypp/locks', refreshes: / refresh$/ },
  pacman: {
    kind: 'pacman',
    publish: addPacmanPackages,
    fileOf: pacmanFile,
    put: 'pacman -U --noconfirm',
    list: 'pacman -Q | cat',
    database: 'pacman-conf',
    holds: 'pacman-conf IgnorePkg',
    refreshes: / -Sy/,
  },
};

export type ManagerName = keyof typeof MANAGERS;
