import {
  iterate,
  PyDict,
  PyError,
  PyObject,
  PyTuple,
  Undefined,
  type PyValue,
} from '../../../python/index.js';
import { asInt, wrongType } from './arguments.js';
import { Generator, View } from './views.js';

const SURROGATE = /[\ud800-\udfff]/;

/** Makes a text indexable by code point, as in Python. Text without surrogates already is. */
const codePoints = (text: string): string | string[] => (SURROGATE.test(text) ? Array.from(text) : text);

export const textLength = (text: string): number => codePoints(text).length;

export function sliceText(text: string, start: number, end?: number): string {
  const part = codePoints(text).slice(start, end);
  return typeof part === 'string' ? part : part.join('');
}

/** Returns the items of a value that can be indexed by position, or else undefined. */
export function indexable(value: PyValue): string | readonly PyValue[] | undefined {
  if (Array.isArray(value)) return value;
  if (typeof value === 'string') return codePoints(value);
  if (value instanceof PyTuple) return value.items;
  return value instanceof View && value.typeName === 'range' ? value.iterate() : undefined;
}

export function lengthOf(value: PyValue): number {
  if (value instanceof PyDict) return value.size;
  if (value instanceof Generator)
    throw new PyError('The result of "map" or "select" has no length. Add "| list".');
  if (value instanceof Undefined || (value instanceof PyObject && value.iterate))
    return iterate(value).length;
  return indexable(value)?.length ?? wrongType('What is measured', 'text, a list or a dict', value);
}

export function slice(value: PyValue, [from = null, to = null, by = null]: readonly PyValue[]): PyValue {
  const items = indexable(value) ?? wrongType('What is sliced', 'text or a list', value);
  const step = by === null ? 1 : asInt(by, "A slice's step");
  if (step === 0) throw new PyError("A slice's step cannot be 0.");
  const [lowest, highest] = step > 0 ? [0, items.length] : [-1, items.length - 1];
  const place = (bound: PyValue, fallback: number): number => {
    if (bound === null) return fallback;
    const index = asInt(bound, "A slice's bound");
    return Math.min(highest, Math.max(lowest, index < 0 ? index + items.length : index));
  };
  const [start, end] = [place(from, step > 0 ? lowest : highest), place(to, step > 0 ? highest : lowest)];
  if (typeof items === 'string' && step === 1) return items.slice(start, end);
  const picked: PyValue[] = [];
  for (let index = start; step > 0 ? index < end : index > end; index += step)
    picked.push(items[index] ?? null);
  if (typeof value === 'string') return (picked as string[]).join('');
  return value instanceof PyTuple ? new PyTuple(picked) : picked;
}
