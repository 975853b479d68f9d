// Debian's dnf, on a host that says it is Rocky Linux. The plugins bring versionlock, and displace zypper.
export default { parent: 'managers', packages: ['dnf-plugins-core'] };
