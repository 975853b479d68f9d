// Converts a node into the input for a zod schema. The schema decides whether a scalar such as `0644` or `no`
// is passed as the text that was typed, or as a number or boolean.
import { z } from 'zod';
import { isEmptyNode, valueOf, type MapNode, type Node } from '../node.js';
import { Secret } from '../secret.js';
import { Scalar, toJson, type Primitive, type Value, type ValueMap } from '../value.js';

type Schema = z.core.$ZodType;
type Definition = z.core.$ZodTypes['_zod']['def'];

export interface UnknownKey {
  readonly map: MapNode;
  readonly key: string;
  readonly known: readonly string[];
}

const isValueMap = (input: unknown): boolean => input instanceof Map;
const isValue = (input: unknown): boolean =>
  input instanceof Scalar || Array.isArray(input) || isValueMap(input);

/** Any value, with the text of its scalars kept. */
export const anyValue = z.custom<Value>(isValue);
/** A map of any values, with the text of its scalars kept. */
export const valueMap = z.custom<ValueMap>(isValueMap, 'must be a map of names to values');

/**
 * Returns the input for `schema`, and adds keys that it lacks to `unknownKeys`. A node of the wrong kind is
 * passed on unconverted, so that zod reports it.
 */
export function inputFor(node: Node, schema: Schema, unknownKeys: UnknownKey[]): unknown {
  const def = definitionOf(schema, node);
  switch (def.type) {
    case 'nullable':
      return null;
    case 'union':
      return inputFor(node, chooseOption(node, def.options), unknownKeys);
    case 'custom':
      if (def.fn === isValueMap && isNull(node)) return new Map();
      if (def.fn === isValue || def.fn === isValueMap) return valueOf(node);
      break;
    case 'object':
      if (node.kind === 'map') return objectFor(node, def, unknownKeys);
      if (isNull(node)) return {};
      break;
    case 'record':
      if (node.kind === 'map') {
        return Object.fromEntries(
          [...node.entries].map(([key, entry]) => [key, inputFor(entry.node, def.valueType, unknownKeys)]),
        );
      }
      if (isNull(node)) return {};
      break;
    case 'array':
      if (node.kind === 'list') {
        return node.items.map((item) =>
          isEmptyNode(item) && wantsText(def.element, item) ? null : inputFor(item, def.element, unknownKeys),
        );
      }
      if (isNull(node)) return [];
      // The schema may accept a single item in place of a list, so pass the item's text.
      if (node.kind === 'scalar' && wantsText(def.element, node)) return node.scalar.text;
      break;
    case 'tuple':
      if (node.kind !== 'list') break;
      return node.items.map((item, index) =>
        inputFor(item, def.items[index] ?? def.rest ?? anyValue, unknownKeys),
      );
    default:
      if (node.kind === 'scalar') return primitiveFor(node.scalar, def);
  }
  return toJson(valueOf(node));
}

// Secrets are ruled out first, because reading a secret's `value` would fetch it.
const isNull = (node: Node): boolean =>
  node.kind === 'scalar' && !(node.scalar instanceof Secret) && node.scalar.value === null;

/** Caches the results of `definitionOf` that do not depend on the node. */
const definitions = new WeakMap<Schema, Definition>();

/** Unwraps `optional`, `default`, `pipe` and the like. It stops at `nullable` only if the node is null. */
function definitionOf(schema: Schema, node: Node): Definition {
  const known = definitions.get(schema);
  if (known) return known;
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === 'nullable') return isNull(node) ? def : definitionOf(def.innerType, node);
  const inner = innerOf(schema, def);
  const found = inner ? definitionOf(inner, node) : def;
  if (!inner || definitions.has(inner)) definitions.set(schema, found);
  return found;
}

function innerOf(schema: Schema, def: Definition): Schema | undefined {
  if ('innerType' in def) return def.innerType;
  if (def.type === 'lazy') return (schema as z.core.$ZodLazy)._zod.innerType;
  if (def.type === 'pipe') return def.in._zod.def.type === 'transform' ? def.out : def.in;
  return undefined;
}

function wantsText(schema: Schema, node: Node): boolean {
  const def = definitionOf(schema, node);
  if (def.type === 'union') return def.options.some((option) => wantsText(option, node));
  return def.type === 'string' || def.type === 'template_literal';
}

function primitiveFor({ text, value }: Scalar, def: Definition): Primitive {
  if (def.type === 'string' || def.type === 'template_literal') return text;
  if (def.type === 'number' || def.type === 'boolean')
    return typeof value === 'string' ? Scalar.plain(text.trim()).value : value;
  if (def.type === 'enum' || def.type === 'literal')
    return choicesOf(def).includes(text) ? text : Scalar.plain(text).value;
  return value;
}

function choicesOf(def: z.core.$ZodEnumDef | z.core.$ZodLiteralDef<z.core.util.Literal>): readonly unknown[] {
  return def.type === 'enum' ? Object.values(def.entries) : def.values;
}

function objectFor(
  map: MapNode,
  def: z.core.$ZodObjectDef,
  unknownKeys: UnknownKey[],
): Record<string, unknown> {
  const { shape, catchall } = def;
  const others = catchall?._zod.def.type === 'never' ? undefined : catchall;
  const input: [string, unknown][] = [];
  for (const [key, { node }] of map.entries) {
    const schema = Object.hasOwn(shape, key) ? shape[key] : others;
    if (!schema) unknownKeys.push({ map, key, known: Object.keys(shape) });
    else if (!isAbsent(node, schema)) input.push([key, inputFor(node, schema, unknownKeys)]);
  }
  return Object.fromEntries(input);
}

/**
 * Whether a key counts as not given. `key:` does. So does `key: null`, unless the schema takes null or text.
 */
export const isAbsent = (node: Node, schema: Schema): boolean =>
  isEmptyNode(node) || (isNull(node) && fit(node, schema) === NONE);

const [NONE, CONVERTED, LOOSE, EXACT] = [0, 1, 2, 3];

function chooseOption(node: Node, options: readonly Schema[]): Schema {
  const fits = options.map((option) => fit(node, option));
  const best = Math.max(...fits);
  const rivals = options.filter((_, index) => fits[index] === best);
  const accepted =
    rivals.length > 1 && node.kind !== 'scalar' ? rivals.find((rival) => accepts(node, rival)) : undefined;
  return accepted ?? rivals[0] ?? anyValue;
}

function accepts(node: Node, schema: Schema): boolean {
  const unknownKeys: UnknownKey[] = [];
  return z.safeParse(schema, inputFor(node, schema, unknownKeys)).success && unknownKeys.length === 0;
}

/** How well a node suits one option of a union, judged by its top level alone. */
function fit(node: Node, schema: Schema): number {
  const def = definitionOf(schema, node);
  switch (def.type) {
    case 'union':
      return Math.max(...def.options.map((option) => fit(node, option)));
    case 'nullable':
      return EXACT;
    case 'custom':
      return def.fn === isValueMap && node.kind !== 'map' ? NONE : LOOSE;
    case 'unknown':
    case 'any':
      return LOOSE;
    case 'array':
    case 'tuple':
      return node.kind === 'list' ? EXACT : NONE;
    case 'record':
      return node.kind === 'map' ? LOOSE : NONE;
    case 'object':
      if (node.kind !== 'map') return NONE;
      return [...node.entries.keys()].every((key) => Object.hasOwn(def.shape, key)) ? EXACT : CONVERTED;
    default:
      return node.kind === 'scalar' ? scalarFit(node.scalar, def) : NONE;
  }
}

function scalarFit(scalar: Scalar, def: Definition): number {
  if (def.type === 'string' || def.type === 'template_literal') return LOOSE;
  const input = primitiveFor(scalar, def);
  const isChoice = def.type === 'enum' || def.type === 'literal';
  const suits = isChoice
    ? choicesOf(def).includes(input)
    : def.type === (input === null ? 'null' : typeof input);
  if (!suits) return NONE;
  return input === scalar.value || input === scalar.text ? EXACT : CONVERTED;
}
