// Debian's pacman, on a host that says it is Arch Linux.
export default { parent: 'managers' };
