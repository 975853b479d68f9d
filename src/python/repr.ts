import { checkNesting, joinChecked } from './limits.js';
import { PyDict, PyFloat, PyObject, PyTuple, Undefined, type PyValue } from './values.js';

/** Python's `str`: what `{{ value }}` prints. */
export function str(value: PyValue): string {
  if (typeof value === 'string') return value;
  if (value instanceof Undefined) return value.or('');
  return value instanceof PyObject && value.str ? value.str() : repr(value);
}

export function repr(value: PyValue, depth = 0): string {
  if (typeof value === 'string') return reprText(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (value === null) return 'None';
  if (typeof value !== 'object') return String(value);
  if (value instanceof PyFloat) return reprFloat(value.value);
  if (value instanceof Undefined) return 'Undefined';
  if (value instanceof PyObject) return value.repr?.() ?? `<${value.typeName}>`;
  checkNesting(depth);
  const show = (item: PyValue): string => repr(item, depth + 1);
  if (value instanceof PyDict) return `{${joinChecked(value, ', ', ([k, v]) => `${show(k)}: ${show(v)}`)}}`;
  if (!(value instanceof PyTuple)) return `[${joinChecked(value, ', ', show)}]`;
  return `(${joinChecked(value.items, ', ', show)}${value.items.length === 1 ? ',' : ''})`;
}

export function reprFloat(value: number): string {
  if (Number.isNaN(value)) return 'nan';
  if (!Number.isFinite(value)) return value < 0 ? '-inf' : 'inf';
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(value);
  if (size >= 1e16 || size < 1e-4) return value.toExponential().replace(/e([-+])(\d)$/, 'e$10$2');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

const SHORT_ESCAPES = new Map([
  ['\\', '\\\\'],
  ['\n', '\\n'],
  ['\r', '\\r'],
  ['\t', '\\t'],
]);

function reprText(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const body = text.replace(/[\\'\p{C}]|[^ \P{Z}]/gu, (char) => {
    if (char === "'") return quote === char ? "\\'" : char;
    return SHORT_ESCAPES.get(char) ?? escapeCodePoint(char);
  });
  return quote + body + quote;
}

/** Escapes a character as Python does: `\xe9`, `\u20ac` or `\U0001f600`. */
export function escapeCodePoint(char: string): string {
  const hex = (char.codePointAt(0) ?? 0).toString(16);
  if (hex.length <= 2) return `\\x${hex.padStart(2, '0')}`;
  return hex.length <= 4 ? `\\u${hex.padStart(4, '0')}` : `\\U${hex.padStart(8, '0')}`;
}
