import type { Framing } from '../shell/framing.js';

/** A shell reads a whole group before it runs any of it. */
export const sh: Framing = {
  request: (script) => `{\n${script}\ntssh_mark end\n}\n`,
  noReply: (script) => `{ ${script}; }\n`,
  last: (script) => `{\n${script}\nexit\n}\n`,
  chunk: (bytes) => bytes,
  decode: (part) => part,
};
