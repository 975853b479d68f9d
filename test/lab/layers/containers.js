// podman, with Compose and a registry. Docker is only in the repository.
export default {
  parent: 'debian',
  packages: ['podman', 'runc', 'netavark', 'iptables', 'busybox-static', 'docker-compose', 'docker-registry'],
  offline: ['docker.io'],
  boot: 'prepare-containers && mkdir -p /run/sshd && /usr/sbin/sshd -E /var/log/sshd.log',
};
