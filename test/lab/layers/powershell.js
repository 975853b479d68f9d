// PowerShell for Linux in the place of Windows: the same scripts, but no cmd.exe, registry or services.
export default {
  parent: 'debian',
  powershell: process.arch === 'arm64' ? 'linux-aarch64' : 'linux-64',
  onRequest: true,
};
