// For the benchmark: a server on which each login opens a logind session. Its repository has what Ansible's modules need.
export default {
  parent: 'server',
  packages: ['python3', 'python3-apt', 'libpam-systemd'],
  offline: ['python3-psycopg2', 'python3-cryptography'],
  onRequest: true,
};
