// zod runs every field of an object, and a step gives three of its thirty. This runs only those that can matter.
import type { z } from 'zod';
import { inputFor, isAbsent, type UnknownKey } from './bind-input.js';
import type { MapNode, Node } from '../node.js';

interface Field {
  readonly key: string;
  readonly schema: z.core.$ZodType;
  readonly ifAbsent: 'omit' | 'ask' | 'refuse';
}

const fieldsBySchema = new WeakMap<z.ZodObject, readonly Field[]>();

/** No rule joins its fields, so that each can be judged alone. */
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
  // `bind` refuses such a schema.
  result.catch(() => undefined);
  return undefined;
}

/** What one field makes of a node that is not empty. Undefined leaves the verdict to `bind`. */
export function bindField(node: Node, schema: z.core.$ZodType): unknown {
  const unknownKeys: UnknownKey[] = [];
  const value = parsed(schema, inputFor(node, schema, unknownKeys));
  return unknownKeys.length > 0 ? undefined : value;
}

/** The value that `bind` would give, where all is plainly right. Otherwise undefined. */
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
