import { Secret } from '../input/secret.js';
import { isList, Scalar, type Json, type Value } from '../input/value.js';
import { str } from './repr.js';
import { PySecret } from './secret.js';
import { checkNesting } from './limits.js';
import { PyDict, PyFloat, PyObject, PyTuple, Undefined, type PyValue } from './values.js';

/** A whole number becomes an int, and any other a float. */
const pyNumber = (value: number): PyValue => (Number.isSafeInteger(value) ? value : new PyFloat(value));

export function pyFromJson(json: Json): PyValue {
  if (typeof json === 'number') return pyNumber(json);
  if (json === null || typeof json !== 'object') return json;
  if (Array.isArray(json)) return json.map(pyFromJson);
  return new PyDict(Object.entries(json).map(([key, item]: [string, Json]) => [key, pyFromJson(item)]));
}

/** Converts to JSON. Dict keys, ints beyond the safe range and PyObjects become text. */
export function pyToJson(value: PyValue, depth = 0): Json {
  if (typeof value === 'bigint' || value instanceof PyObject || value instanceof Undefined) return str(value);
  if (value === null || typeof value !== 'object') return value;
  if (value instanceof PyFloat) return value.value;
  checkNesting(depth);
  if (value instanceof PyDict) {
    return Object.fromEntries(value.entries().map(([key, item]) => [str(key), pyToJson(item, depth + 1)]));
  }
  return (value instanceof PyTuple ? value.items : value).map((item) => pyToJson(item, depth + 1));
}

export function pyFromValue(value: Value): PyValue {
  if (value instanceof Secret) return new PySecret(value);
  if (value instanceof Scalar) {
    if (typeof value.value !== 'number') return value.value;
    return value.text.includes('.') ? new PyFloat(value.value) : pyNumber(value.value);
  }
  if (isList(value)) return value.map(pyFromValue);
  return new PyDict([...value].map(([key, item]) => [key, pyFromValue(item)]));
}

/** Copies every list and dict, so that a template can modify the copy. A value that occurs twice is copied once. */
export function deepCopy(value: PyValue, copies = new Map<PyValue, PyValue>()): PyValue {
  if (value === null || typeof value !== 'object') return value;
  const known = copies.get(value);
  if (known !== undefined) return known;
  if (Array.isArray(value)) {
    const list: PyValue[] = [];
    copies.set(value, list);
    for (const item of value) list.push(deepCopy(item, copies));
    return list;
  }
  if (value instanceof PyDict) {
    const dict = new PyDict(undefined, value.ordered);
    copies.set(value, dict);
    for (const [key, item] of value) dict.set(key, deepCopy(item, copies));
    return dict;
  }
  if (!(value instanceof PyTuple)) return value;
  const tuple = new PyTuple(
    value.items.map((item) => deepCopy(item, copies)),
    value.fields,
  );
  copies.set(value, tuple);
  return tuple;
}
