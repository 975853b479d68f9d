// All of tssh as one script. A module is evaluated when it is first asked for.
Object.assign(module.exports, require('./usage.cjs'));
module.exports.library = () => require('../../src/index.ts');

/** What else an apply loads, for bytecode.js. */
module.exports.restOfApply = () => [
  require('../../src/cli/converge.ts'),
  require('../../src/transport/ssh2/index.ts'),
];
