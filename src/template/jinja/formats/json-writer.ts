// Python's `json.dumps`.
import {
  checkNesting,
  joinChecked,
  PyDict,
  PyError,
  PyFloat,
  PyObject,
  PyTuple,
  reprFloat,
  resolveDeferred,
  typeName,
  Undefined,
  type PyValue,
} from '../../../python/index.js';
import { sortByKeys } from '../python/comparisons.js';

interface JsonOptions {
  readonly sortKeys?: boolean;
  /** The indentation of one level. Without it, the output is one line. */
  readonly indent?: string;
  readonly onlyAscii?: boolean;
  /** The text after an item, and the text after a key. */
  readonly separators?: readonly [string, string];
}

export function writeJson(given: PyValue, options: JsonOptions, depth = 0): string {
  const value = resolveDeferred(given);
  if (typeof value === 'string') return quote(value, options);
  if (value === null || typeof value !== 'object') return String(value);
  if (value instanceof PyFloat)
    return Number.isFinite(value.value) ? reprFloat(value.value) : String(value.value);
  if (value instanceof Undefined) return value.fail();
  if (value instanceof PyObject) {
    throw new PyError(
      `A ${typeName(value)} cannot be written as JSON.${value.iterate ? ' Add "| list".' : ''}`,
    );
  }
  checkNesting(depth);
  const { indent, separators: [comma, colon] = [indent === undefined ? ', ' : ',', ': '] } = options;
  const lineAt = (level: number): string => (indent === undefined ? '' : `\n${indent.repeat(level)}`);
  const inner = (item: PyValue): string => writeJson(item, options, depth + 1);
  const list = <T>(items: readonly T[], show: (item: T) => string): string =>
    items.length === 0
      ? ''
      : lineAt(depth + 1) + joinChecked(items, comma + lineAt(depth + 1), show) + lineAt(depth);
  if (!(value instanceof PyDict)) return `[${list(value instanceof PyTuple ? value.items : value, inner)}]`;
  const entries = options.sortKeys ? sortByKeys(value.entries(), value.keys()) : value.entries();
  return `{${list(entries, ([key, item]) => writeKey(key, options) + colon + inner(item))}}`;
}

function writeKey(key: PyValue, options: JsonOptions): string {
  if (key instanceof PyTuple) throw new PyError('A tuple cannot be a key in JSON.');
  return typeof key === 'string' ? quote(key, options) : `"${writeJson(key, options)}"`;
}

export const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

function quote(text: string, { onlyAscii }: JsonOptions): string {
  const quoted = JSON.stringify(text);
  return onlyAscii ? quoted.replace(/[^ -~]/g, escapeUnit) : quoted;
}
