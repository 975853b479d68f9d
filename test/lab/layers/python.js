// For the benchmark: Ansible needs Python on a host, scp needs sftp, and rsync needs itself.
export default {
  parent: 'debian',
  packages: ['python3', 'python3-apt', 'rsync'],
  onRequest: true,
};
