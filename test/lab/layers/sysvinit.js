// Debian booted by SysV init, with the tools that the system and deployment states call.
export default {
  parent: 'debian',
  packages: ['sysvinit-core', 'cron', 'git', 'curl', 'locales', 'tzdata'],
  boot: 'init',
};
