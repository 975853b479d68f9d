// The CLI without the work of its commands: enough for help and the version.
export const cli = () => require('../../src/cli/main.ts');
export const program = () => require('../../src/cli/program.ts');
