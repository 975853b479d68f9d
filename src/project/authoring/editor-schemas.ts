import { CONTROL_NAMES, CONTROLS_SCHEMA } from '../../compile/bind/controls.js';
import { isWaitKind } from '../../compile/link/waits.js';
import { defaultsSchema, groupSchema, hostSchema } from '../../inventory/settings.js';
import type { StateDefinition, StateRegistry } from '../../resources/api/state.js';
import { choicesOf, inputOf, optionsOf, type JsonSchema } from './json-schema.js';
import { moduleOf } from './reference.js';

export type SchemaKind = 'inventory' | 'top' | 'state';

const NOTHING: JsonSchema = { type: 'null' };
const SCALAR: JsonSchema = { type: ['string', 'number', 'boolean'] };
const refer = (name: string): JsonSchema => ({ $ref: `#/definitions/${name}` });
const listOf = (items: JsonSchema): JsonSchema => ({ type: 'array', items });
const mapOf = (values: JsonSchema): JsonSchema => ({
  type: ['object', 'null'],
  additionalProperties: values,
});
const closed = (properties: JsonSchema['properties']): JsonSchema => ({
  type: ['object', 'null'],
  properties,
  additionalProperties: false,
});

/** Matches a value that is a template. An editor parses an unquoted `{{x}}` as a YAML map whose key is a map. */
const TEMPLATE: JsonSchema = {
  anyOf: [
    NOTHING,
    { type: 'string', pattern: '\\{\\{' },
    { type: 'object', minProperties: 1, propertyNames: { pattern: '^[{[]' } },
  ],
};

const TEXTS: JsonSchema = { anyOf: [SCALAR, { type: 'array' }, refer('template')] };
const TARGET: JsonSchema = {
  properties: {
    hosts: {
      ...TEXTS,
      description: "Other hosts, such as 'web*' or '@db'. Alone, it means all their steps.",
    },
    id: { ...TEXTS, description: 'The steps with this id.' },
    sls: { ...TEXTS, description: 'All the steps of this state.' },
  },
};
/** A requisite that may name other hosts. It has no `type`, because a target may also be a bare id. */
const WAITS: JsonSchema = { ...TARGET, items: TARGET };

const INSTANCE: JsonSchema = {
  ...closed({
    state: asWritten({ type: 'string', description: 'The state to include.' }),
    as: asWritten({ type: 'string', description: 'The name of this instance. Its ids are NAME/ID.' }),
    with: asWritten({ type: 'object', description: "Values for the parameters in the state's header." }),
  }),
  required: ['state'],
};

/** A header is a YAML document of its own, which an editor checks against the same schema. */
const HEADER: JsonSchema = {
  description:
    'The parameters, each with its default or with nothing if it is required. End the header with "---".',
  type: ['object', 'string', 'null'],
};

/** JSON Schemas for editors. They check names and types. Rules that involve several arguments are left to tssh. */
export function editorSchemas(registry: StateRegistry): Record<SchemaKind, JsonSchema> {
  const titled = (title: string, schema: JsonSchema, definitions: object = {}): JsonSchema => ({
    $schema: 'http://json-schema.org/draft-07/schema#',
    title,
    ...schema,
    definitions: { template: TEMPLATE, ...definitions },
  });
  const [defaults, group, host] = [defaultsSchema, groupSchema, hostSchema].map((schema) =>
    closed(argumentsOf(inputOf(schema))),
  );
  const states: JsonSchema = {
    anyOf: [SCALAR, listOf({ anyOf: [SCALAR, INSTANCE, refer('template')] }), refer('template')],
  };
  const functions = [...registry.values()];
  return {
    inventory: titled(
      'A tssh inventory',
      closed({ defaults: defaults ?? {}, groups: mapOf(group ?? {}), hosts: mapOf(host ?? {}) }),
    ),
    top: titled(
      'A tssh top file: targets, and the states that they get',
      mapOf({ anyOf: [states, mapOf(states)] }),
    ),
    state: titled(
      'A tssh state file',
      {
        ...mapOf(refer('steps')),
        properties: {
          params: HEADER,
          include: states,
          exclude: { type: 'array' },
          extend: mapOf(refer('steps')),
        },
      },
      {
        steps: stepsOf(functions),
        ...controls(),
        ...Object.fromEntries(functions.map((each) => [each.name, callOf(each)])),
      },
    ),
  };
}

/** The schema of a step's body: `module.function` alone, with arguments, or as `module: [function, arguments]`. */
function stepsOf(functions: readonly StateDefinition[]): JsonSchema {
  const calls = functions.map(({ name, summary }): [string, JsonSchema] => [
    name,
    { description: summary, anyOf: [refer(name), listOf(refer(name))] },
  ]);
  const modules = functions.map(({ name }): [string, JsonSchema] => [
    moduleOf(name),
    { type: ['array', 'object', 'string'] },
  ]);
  return {
    anyOf: [{ enum: functions.map(({ name }) => name) }, closed(Object.fromEntries([...calls, ...modules]))],
  };
}

const callOf = ({ schema }: StateDefinition): JsonSchema =>
  closed({
    ...argumentsOf(inputOf(schema)),
    ...Object.fromEntries(CONTROL_NAMES.map((name) => [name, refer(name)])),
  });

function controls(): Record<string, JsonSchema> {
  const typed = argumentsOf(inputOf(CONTROLS_SCHEMA));
  return Object.fromEntries(
    CONTROL_NAMES.map((name) => [name, typed[name] ?? (isWaitKind(name) ? WAITS : {})]),
  );
}

const argumentsOf = ({ properties = {} }: JsonSchema): Record<string, JsonSchema> =>
  Object.fromEntries(Object.entries(properties).map(([name, schema]) => [name, asWritten(schema)]));

/** Widens a schema to all that a state file may have there: `644` for text, `yes` for true, a template for anything. */
function asWritten(schema: JsonSchema): JsonSchema {
  const { description, default: fallback } = schema;
  return {
    description,
    default: fallback,
    anyOf: [...optionsOf(schema).flatMap(formsOf), refer('template')],
  };
}

function formsOf(option: JsonSchema): JsonSchema[] {
  const choices = choicesOf(option);
  if (choices) return [{ enum: choices }];
  switch (option.type) {
    case 'string':
      return [SCALAR];
    case 'boolean':
      return [
        { type: 'boolean' },
        { type: 'string', pattern: '^([Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|[Tt]rue|[Ff]alse)$' },
      ];
    case 'number':
    case 'integer':
      return [{ type: 'number' }, { type: 'string', pattern: '^[-+]?[0-9.]+$' }];
    case 'array': {
      // Many list arguments also accept a single item, so a scalar is allowed too.
      const item = asWritten(Array.isArray(option.items) ? {} : (option.items ?? {}));
      return [listOf(item), SCALAR];
    }
    case 'object':
      return [
        option.additionalProperties === false ? closed(argumentsOf(option)) : { type: ['object', 'array'] },
      ];
    default:
      return [option.type === 'null' ? NOTHING : {}];
  }
}
