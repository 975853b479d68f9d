#!/usr/bin/env node
const load = require('./load.cjs');

// Help and the version need only the small `usage` bundle, which loads faster.
const onlyText = /^(-V|--version|help(\0\w+)?|(\w+\0)?(-h|--help))$/.test(process.argv.slice(2).join('\0'));
const { main } = load(onlyText ? 'usage' : 'core').cli();
// `main` ends the process itself. If the event loop empties first, the run was dropped, which must not look like
// success. 13 is Node's own code for an `await` that never resolves. It is set only then, because commander takes a
// `process.exitCode` that is already set for a failure of `tssh help`.
process.once('beforeExit', () => (process.exitCode = 13));
main();
