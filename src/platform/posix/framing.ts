import type { Framing } from '../shell/framing.js';

/**
 * Each script is wrapped in `{ }`. A shell reads a whole group before it runs any of it, so a cut script never
 * runs.
 */
export const sh: Framing = {
  request: (script) => `{\n${script}\ntssh_mark end\n}\n`,
  noReply: (script) => `{ ${script}; }\n`,
  last: (script) => `{\n${script}\nexit\n}\n`,
  chunk: (bytes) => bytes,
  decode: (part) => part,
};
