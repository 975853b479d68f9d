// The same, with OpenRC as its service manager.
export default { parent: 'sysvinit', packages: ['openrc'] };
