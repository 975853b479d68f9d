import { z } from 'zod';
import { valueMap } from '../../input/schema/bind.js';

/** The JSON Schema keywords that the reference and the editor schemas read. */
export interface JsonSchema {
  readonly [keyword: string]: unknown;
  readonly type?: string | readonly string[];
  readonly description?: string;
  readonly default?: unknown;
  readonly enum?: readonly unknown[];
  readonly anyOf?: readonly JsonSchema[];
  readonly oneOf?: readonly JsonSchema[];
  readonly items?: JsonSchema;
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly additionalProperties?: JsonSchema | boolean;
  readonly required?: readonly string[];
}

/** The JSON Schema of what `schema` accepts as input, before its transforms. */
export function inputOf(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      if (Reflect.get(zodSchema._zod.def, 'fn') === valueMap._zod.def.fn) jsonSchema.type = 'object';
    },
  }) as JsonSchema;
}

export const optionsOf = (schema: JsonSchema): readonly JsonSchema[] =>
  (schema.anyOf ?? schema.oneOf)?.flatMap(optionsOf) ??
  (typeof schema.type === 'object' ? schema.type.map((type) => ({ ...schema, type })) : [schema]);

export const choicesOf = (schema: JsonSchema): readonly unknown[] | undefined =>
  'const' in schema ? [schema['const']] : schema.enum;
