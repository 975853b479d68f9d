import type { Entry, Node } from '../input/node.js';
import { PyDict, pyFromValue, type PyValue } from '../python/index.js';
import { isList, Scalar, type Value } from '../input/value.js';
import { SaltScalar, type TypedEntry } from './yaml/index.js';

/** Every list and dict is new, so a template may change them. */
export function pythonOfValue(value: Value): PyValue {
  if (value instanceof SaltScalar) return value.python;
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
