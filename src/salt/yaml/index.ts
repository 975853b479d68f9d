// A YAML parser that behaves as Salt's does. Libraries follow YAML 1.2, which types scalars differently, and
// refuses the unindented lines that Jinja filters put inside brackets and quotes.
import type { Node } from '../../input/node.js';
import type { Origin } from '../../input/problem.js';
import { readDocument } from './block.js';
import type { StateCache } from './state-cache.js';
import { Builder, type SecretReader } from './builder.js';
import { Cursor } from './cursor.js';

export type { SecretReader, TypedEntry } from './builder.js';
export { SaltYamlError } from './cursor.js';
export type { StateCache } from './state-cache.js';
export { hasSameOrigins, TextCache, type LineOrigins } from './text-cache.js';
export { plainScalar, SaltScalar } from './scalars.js';

/** Throws a SaltYamlError. `locate` maps a line of the text, from 1, to the line that the user wrote. */
export function parseSaltYaml(
  text: string,
  locate: (line: number) => Origin,
  readSecret?: SecretReader,
  states?: StateCache,
): Node {
  const cursor = new Cursor(text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);
  return readDocument({ cursor, build: new Builder(cursor, locate, readSecret), states });
}
