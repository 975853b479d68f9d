// All of tssh as one script. A module is evaluated when it is first asked for.
export { cli, program } from './usage.js';
export const library = () => require('../../src/index.ts');

/** What else an apply loads, for bytecode.js. */
export const restOfApply = () => [
  require('../../src/cli/converge.ts'),
  require('../../src/transport/ssh2/index.ts'),
];
