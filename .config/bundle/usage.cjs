// The CLI without the work of its commands: enough for help and the version.
module.exports.cli = () => require('../../src/cli/main.ts');
module.exports.program = () => require('../../src/cli/program.ts');
