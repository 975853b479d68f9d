// A controller that runs tssh from cron or from a systemd timer.
export default { parent: 'systemd', packages: ['cron'] };
