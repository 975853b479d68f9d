// PowerShell 7 for Windows under Wine, behind sshd and cmd.exe.
export default {
  parent: 'wine',
  powershell: 'win-64',
  onRequest: true,
  boot: 'su admin -s /usr/local/bin/windows-boot && mkdir -p /run/sshd && /usr/sbin/sshd -E /var/log/sshd.log',
};
