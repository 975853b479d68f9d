// Debian's zypper, on a host that says it is openSUSE.
export default { parent: 'managers' };
