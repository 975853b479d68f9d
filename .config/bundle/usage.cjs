// The entry point of the small bundle: the CLI's parser without the commands' code, for help and the version.
module.exports.cli = () => require('../../src/cli/main.ts');
module.exports.program = () => require('../../src/cli/program.ts');
