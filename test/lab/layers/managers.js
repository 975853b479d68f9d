// Debian's builds of the other package managers and of pip, with the tools that build their packages.
export default {
  parent: 'debian',
  packages: [
    ...['rpm', 'dnf', 'zypper', 'createrepo-c'],
    ...['pacman-package-manager', 'makepkg', 'libarchive-tools'],
    ...['python3-pip', 'python3-venv', 'gnupg'],
  ],
};
