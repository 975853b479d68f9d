// A bare systemd host whose repository holds all that the example in states/ installs, and nftables.
export default { parent: 'systemd', offline: ['postgresql', 'cron', 'curl', 'nftables'] };
