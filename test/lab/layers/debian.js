// sshd and little else: no init system, no Python, no sftp.
export default {
  packages: ['openssh-server', 'sudo', 'procps', 'acl', 'attr'],
  boot: 'mkdir -p /run/sshd && /usr/sbin/sshd -E /var/log/sshd.log',
};
