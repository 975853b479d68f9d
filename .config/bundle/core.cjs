// All of tssh as one script. A module is evaluated when it is first asked for.
Object.assign(module.exports, require('./usage.cjs'));
module.exports.library = () => require('../../src/index.ts');

/** For bytecode.js. */
module.exports.rehearsal = () => ({
  ...require('../../src/cli/interrupts.ts'),
  ...require('../../src/cli/invoke.ts'),
  ...require('../../src/demo/index.ts'),
  ...require('../../src/views/output.ts'),
});
