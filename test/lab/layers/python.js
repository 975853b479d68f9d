// For the benchmark: Ansible needs Python on a host, and scp needs sftp.
export default {
  parent: 'debian',
  packages: ['python3', 'python3-apt'],
  onRequest: true,
};
