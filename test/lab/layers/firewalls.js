// A systemd host with nftables, ufw and firewalld, none of them active, and with what user units need.
export default {
  parent: 'systemd',
  packages: ['nftables', 'ufw', 'firewalld', 'iptables', 'iproute2', 'libpam-systemd'],
};
