import type { Dialect } from '../shell/framing.js';

/** A shell reads a whole group before it runs any of it. */
export const sh: Dialect = {
  request: (script) => `{\n${script}\ntssh_mark end\n}\n`,
  aside: (script) => `{ ${script}; }\n`,
  farewell: (script) => `{\n${script}\nexit\n}\n`,
  chunk: (bytes) => bytes,
  decode: (part) => part,
};
