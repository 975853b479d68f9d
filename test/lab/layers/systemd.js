// Debian booted by systemd, with the real nginx ready to be installed.
export default {
  parent: 'debian',
  packages: ['systemd', 'systemd-sysv', 'dbus'],
  offline: ['nginx'],
  boot: 'init',
};
