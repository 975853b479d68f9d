// `systemd`, upgraded to Debian 13: OpenSSH 10, apt 3 and systemd 257.
export default { parent: 'systemd' };
