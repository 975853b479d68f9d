import type { Entry, Node } from '../input/node.js';
import { PyDict, pyFromValue, Undefined, type PyValue } from '../python/index.js';
import { BinaryScalar, isList, Scalar, type Value } from '../input/value.js';
import { SaltScalar, type TypedEntry } from './yaml/index.js';

/** Converts a tssh value to a Python value. Every list and dict is a copy, so a template may modify it. */
export function pythonOfValue(value: Value): PyValue {
  if (value instanceof SaltScalar) return value.python;
  if (value instanceof BinaryScalar)
    return new Undefined('This value is binary. Only "contents_pillar" can write it.');
  if (value instanceof Scalar) return pyFromValue(value);
  if (isList(value)) return value.map(pythonOfValue);
  return new PyDict([...value].map(([key, item]) => [key, pythonOfValue(item)]));
}

export function pythonOfNode(node: Node): PyValue {
  if (node.kind === 'scalar') return pythonOfValue(node.scalar);
  return node.kind === 'list' ? node.items.map(pythonOfNode) : dictOfEntries(node.entries);
}

export function dictOfEntries(entries: ReadonlyMap<string, Entry>): PyDict {
  const dict = new PyDict();
  for (const [text, entry] of entries) {
    const { key = text }: TypedEntry = entry;
    dict.set(key, pythonOfNode(entry.node));
  }
  return dict;
}
