// Apache, kmod, and SELinux's tools without a policy.
export default {
  parent: 'debian',
  packages: ['apache2', 'kmod', 'policycoreutils-python-utils'],
};
