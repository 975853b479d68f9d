// A fast path for `bind`. zod validates every field of an object schema, but a step typically sets three of
// thirty. This validates only the fields that are given or have a default.
import type { z } from 'zod';
import { inputFor, isAbsent, type UnknownKey } from './bind-input.js';
import type { MapNode, Node } from '../node.js';

interface Field {
  readonly key: string;
  readonly schema: z.core.$ZodType;
  /** What to do if the key is not given: leave it out, ask the schema for its default, or fail. */
  readonly ifAbsent: 'omit' | 'ask' | 'refuse';
}

const fieldsBySchema = new WeakMap<z.ZodObject, readonly Field[]>();

/** Whether the schema has no check across fields, so that each field can be validated alone. */
export const hasIndependentFields = ({ def }: z.ZodObject): boolean => !def.checks?.length;

function fieldsOf(object: z.ZodObject): readonly Field[] {
  let fields = fieldsBySchema.get(object);
  if (fields) return fields;
  fields = Object.entries<z.core.$ZodType>(object.shape).map(([key, schema]): Field => {
    const { optin, optout } = schema._zod;
    if (optin === undefined) return { key, schema, ifAbsent: 'refuse' };
    return { key, schema, ifAbsent: optin === 'optional' && optout === 'optional' ? 'omit' : 'ask' };
  });
  fieldsBySchema.set(object, fields);
  return fields;
}

function parsed(schema: z.core.$ZodType, value: unknown): unknown {
  const result = schema._zod.run({ value, issues: [] }, { async: false });
  if (!(result instanceof Promise)) return result.issues.length > 0 ? undefined : result.value;
  // The schema is asynchronous. `bind` will refuse it.
  result.catch(() => undefined);
  return undefined;
}

/** Validates a non-empty node against one field's schema. Undefined means that `bind` must decide. */
export function bindField(node: Node, schema: z.core.$ZodType): unknown {
  const unknownKeys: UnknownKey[] = [];
  const value = parsed(schema, inputFor(node, schema, unknownKeys));
  return unknownKeys.length > 0 ? undefined : value;
}

/** Returns what `bind` would if all fields are valid. Otherwise returns undefined, and `bind` must decide. */
export function bindFields<Schema extends z.ZodObject>(
  entries: MapNode['entries'],
  object: Schema,
): z.output<Schema> | undefined {
  if (!hasIndependentFields(object)) return undefined;
  const output: Record<string, unknown> = {};
  let left = entries.size;
  for (const { key, schema, ifAbsent } of fieldsOf(object)) {
    const node = left > 0 ? entries.get(key)?.node : undefined;
    if (node) left--;
    const isGiven = node !== undefined && !isAbsent(node, schema);
    if (!isGiven && ifAbsent === 'omit') continue;
    if (!isGiven && ifAbsent === 'refuse') return undefined;
    const value = isGiven ? bindField(node, schema) : parsed(schema, undefined);
    if (value === undefined) return undefined;
    output[key] = value;
  }
  return left === 0 ? (output as z.output<Schema>) : undefined;
}
