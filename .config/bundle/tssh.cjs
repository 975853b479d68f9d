#!/usr/bin/env node
const load = require('./load.cjs');

const onlyText = /^(-V|--version|help(\0\w+)?|(\w+\0)?(-h|--help))$/.test(process.argv.slice(2).join('\0'));
const { main } = load(onlyText ? 'usage' : 'core').cli();
// What Node gives when a module's last await never ends, so that a run which was dropped is no success.
process.exitCode = 13;
main();
