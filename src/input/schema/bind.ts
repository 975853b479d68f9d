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

/** Limits the unknown keys that are reported, because finding a suggestion for each is slow. */
const MOST_UNKNOWN_KEYS = 100;
const PARSE_OPTIONS = { error: (): string => DEFAULT_WORDING };

/**
 * Validates a node against a zod schema. A scalar is read as its text where the schema wants a string, and as
 * its value where it wants a number or boolean. An unknown key is a problem, unless the schema is loose.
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

/** Gives the same result as `bind`, but is faster for valid input. */
export function bindObject<Schema extends z.ZodObject>(
  node: MapNode,
  schema: Schema,
  subject: MessageSubject,
): Bound<z.output<Schema>> {
  const value = bindFields(node.entries, schema);
  return value ? { ok: true, value } : bind(node, schema, subject);
}
