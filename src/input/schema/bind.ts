import type { z } from 'zod';
import { bindFields } from './bind-fields.js';
import { inputFor, type StrayKey } from './bind-input.js';
import { DEFAULT_WORDING, problemsOf, strayKeyProblem, type Subject } from './bind-problems.js';
import type { MapNode, Node } from '../node.js';
import type { Problem } from '../problem.js';

export { anyValue, valueMap } from './bind-input.js';
export { describeNode, type Subject } from './bind-problems.js';

export type Bound<T> =
  { readonly ok: true; readonly value: T } | { readonly ok: false; readonly problems: Problem[] };

/** Finding the nearest name takes time, and nobody reads further than this. */
const MOST_STRAYS = 100;
const PARSE_OPTIONS = { error: (): string => DEFAULT_WORDING };

/**
 * Reads a node as a zod schema asks: a scalar's text where it wants a string, its value where it wants a
 * number or a boolean. A key that an object's schema lacks is a problem, unless the schema is loose.
 */
export function bind<Schema extends z.ZodType>(
  node: Node,
  schema: Schema,
  subject: Subject,
): Bound<z.output<Schema>> {
  const strays: StrayKey[] = [];
  const result = schema.safeParse(inputFor(node, schema, strays), PARSE_OPTIONS);
  if (result.success && strays.length === 0) return { ok: true, value: result.data };
  strays.splice(MOST_STRAYS);
  const problems = [
    ...strays.map((stray) => strayKeyProblem(stray, node, subject)),
    ...problemsOf(result.error?.issues ?? [], node, subject, strays),
  ];
  return { ok: false, problems };
}

/** The same as `bind`, and quicker where nothing is wrong. */
export function bindObject<Schema extends z.ZodObject>(
  node: MapNode,
  schema: Schema,
  subject: Subject,
): Bound<z.output<Schema>> {
  const value = bindFields(node.entries, schema);
  return value ? { ok: true, value } : bind(node, schema, subject);
}
