#!/usr/bin/env node
const { canWriteUsers } = require('./cache.cjs');
const load = require('./load.cjs');

const args = process.argv.slice(2);
// Help and the version need only the small `usage` bundle, which loads faster.
const onlyText = /^(-V|--version|help(\0\w+)?|(\w+\0)?(-h|--help))$/.test(args.join('\0'));
// Bytecode covers only the code that has run, so each command gets a cache of its own.
const command = args.find((word) => /^[a-z]+$/.test(word)) ?? 'none';
const { cli, v8Flags, hadBytecode, saveForUser } = onlyText ? load('usage') : load('core', command);
const savesBytecode = !onlyText && !hadBytecode && canWriteUsers();
// A command that was refused (2) has run too little of its code.
if (savesBytecode) process.once('exit', (code) => code !== 2 && saveForUser());
// `main` ends the process itself. If the event loop empties first, the run was dropped, which must not look like
// success. 13 is Node's own code for an `await` that never resolves. It is set only then, because commander takes a
// `process.exitCode` that is already set for a failure of `tssh help`.
process.once('beforeExit', () => (process.exitCode = 13));
// V8 rejects bytecode that was saved after a flag had changed.
if (!onlyText && !savesBytecode) v8Flags().allowV8Flags();
cli().main();
