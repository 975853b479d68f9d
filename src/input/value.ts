export type Primitive = string | number | boolean | null;
export type Json = Primitive | readonly Json[] | { readonly [key: string]: Json };

/**
 * A scalar, both as the text that the user typed (`0644`, `no`, `1.10`) and as its value (644, false, 1.1).
 */
export class Scalar {
  constructor(
    readonly text: string,
    readonly value: Primitive,
  ) {}

  /** Wraps a value that did not come from the user's text, such as a fact or a helper's result. */
  static of(value: Primitive): Scalar {
    return new Scalar(value === null ? '' : String(value), value);
  }

  /** Reads text as an unquoted scalar. */
  static plain(text: string): Scalar {
    return new Scalar(text, meaningOf(text));
  }

  /** True for `key:` with nothing after it. */
  get isEmpty(): boolean {
    return this.value === null && this.text === '';
  }
}

/** Bytes that are no text, from YAML's `!!binary`. */
export class BinaryScalar extends Scalar {
  constructor(readonly bytes: Buffer) {
    const text = `!!binary ${bytes.toString('base64')}`;
    super(text, text);
  }
}

/** Maps use `Map`, because an object would reorder keys such as `443` and treat `__proto__` specially. */
export type Value = Scalar | ValueList | ValueMap;
export type ValueList = readonly Value[];
export type ValueMap = ReadonlyMap<string, Value>;

export const isList = (value: Value | undefined): value is ValueList => Array.isArray(value);
export const isMap = (value: Value | undefined): value is ValueMap => value instanceof Map;

const NULL = /^(?:|~|null|Null|NULL)$/;
const TRUE = /^(?:true|True|TRUE|yes|Yes|YES|on|On|ON)$/;
const FALSE = /^(?:false|False|FALSE|no|No|NO|off|Off|OFF)$/;
const DECIMAL = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?$/;
const PREFIXED = /^0(?:x[\da-fA-F]+|o[0-7]+)$/;

function meaningOf(text: string): Primitive {
  if (NULL.test(text)) return null;
  if (TRUE.test(text)) return true;
  if (FALSE.test(text)) return false;
  if (!DECIMAL.test(text) && !PREFIXED.test(text)) return text;
  const number = Number(text);
  // A long id or a hash such as 12e4567 would lose digits as a number.
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : text;
}

export function toJson(value: Value): Json {
  if (value instanceof Scalar) return value.value;
  if (isList(value)) return value.map(toJson);
  return Object.fromEntries([...value].map(([key, item]) => [key, toJson(item)]));
}

export function fromJson(json: Json): Value {
  if (json === null || typeof json !== 'object') return Scalar.of(json);
  if (Array.isArray(json)) return json.map(fromJson);
  return new Map(Object.entries(json).map(([key, item]: [string, Json]) => [key, fromJson(item)]));
}

/** Merges `over` into `base`. Nested maps merge key by key, and any other value is replaced. */
export function mergeMaps(base: ValueMap, over: ValueMap): ValueMap {
  if (over.size === 0) return base;
  if (base.size === 0) return over;
  const merged = new Map(base);
  for (const [key, value] of over) {
    const under = merged.get(key);
    merged.set(key, isMap(under) && isMap(value) ? mergeMaps(under, value) : value);
  }
  return merged;
}

/** The text of each scalar in a value. */
export const textsIn = (value: Value): string[] =>
  value instanceof Scalar ? [value.text] : [...(isList(value) ? value : value.values())].flatMap(textsIn);
