import type { z } from 'zod';
import { bindFields } from './bind-fields.js';
import { inputFor, type UnknownKey } from './bind-input.js';
import { DEFAULT_WORDING, problemsOf, unknownKeyProblem, type MessageSubject } from './bind-problems.js';
import type { MapNode, Node } from '../node.js';
import type { Problem } from '../problem.js';

export { anyValue, valueMap } from './bind-input.js';
export { describeNode, type MessageSubject } from './bind-problems.js';

export type Bound<T> =
  { readonly ok: true; readonly value: T } | { readonly ok: false; readonly problems: Problem[] };

/** Finding the nearest name takes time, and nobody reads further than this. */
const MOST_UNKNOWN_KEYS = 100;
const PARSE_OPTIONS = { error: (): string => DEFAULT_WORDING };

/**
 * Reads a node as a zod schema asks: a scalar's text where it wants a string, its value where it wants a
 * number or a boolean. A key that an object's schema lacks is a problem, unless the schema is loose.
 */
export function bind<Schema extends z.ZodType>(
  node: Node,
  schema: Schema,
  subject: MessageSubject,
): Bound<z.output<Schema>> {
  const unknownKeys: UnknownKey[] = [];
  const result = schema.safeParse(inputFor(node, schema, unknownKeys), PARSE_OPTIONS);
  if (result.success && unknownKeys.length === 0) return { ok: true, value: result.data };
  unknownKeys.splice(MOST_UNKNOWN_KEYS);
  const problems = [
    ...unknownKeys.map((each) => unknownKeyProblem(each, node, subject)),
    ...problemsOf(result.error?.issues ?? [], node, subject, unknownKeys),
  ];
  return { ok: false, problems };
}

/** The same as `bind`, and quicker where nothing is wrong. */
export function bindObject<Schema extends z.ZodObject>(
  node: MapNode,
  schema: Schema,
  subject: MessageSubject,
): Bound<z.output<Schema>> {
  const value = bindFields(node.entries, schema);
  return value ? { ok: true, value } : bind(node, schema, subject);
}
