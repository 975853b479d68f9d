// The systemd host, with the packages that its SSH logins stand on ready to be installed again.
export default { parent: 'systemd' };
