// A stand-in for FreeBSD on Linux: it has no /proc and no setsid, and some of its tools take BSD's options.
export default {
  parent: 'debian',
  boot: 'mount -t proc proc /krnl && umount -l /proc && mkdir -p /run/sshd && /usr/sbin/sshd -E /var/log/sshd.log',
};
