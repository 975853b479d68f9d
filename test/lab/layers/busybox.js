// Only busybox and dropbear, as on an appliance.
export default {
  packages: ['busybox', 'dropbear-bin'],
  root: '/appliance',
  boot: `dropbearconvert openssh dropbear /etc/ssh/ssh_host_ed25519_key /etc/dropbear/host_key &&
    rm -r /usr/bin/dropbearconvert /etc/ssh; dropbear -r /etc/dropbear/host_key`,
};
