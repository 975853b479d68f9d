// The entry point of the bundle that has all of tssh. Each `require` is in a function, so that its module is
// evaluated on first use.
Object.assign(module.exports, require('./usage.cjs'));
module.exports.v8Flags = () => require('../../src/cli/v8-flags.ts');
module.exports.library = () => require('../../src/index.ts');

/** The internals that the warm-up run of bytecode.js needs. */
module.exports.warmUp = () => ({
  ...require('../../src/cli/interrupts.ts'),
  ...require('../../src/cli/invoke.ts'),
  ...require('../../src/demo/index.ts'),
  ...require('../../src/views/output.ts'),
});
