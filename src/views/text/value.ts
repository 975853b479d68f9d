import type { Json } from '../../input/value.js';
import { pad, widest } from './columns.js';
import { dim, type Line } from './line.js';

/**
 * Formats a value on one line. Text is quoted only if it is empty, has several lines, or starts or ends in a
 * space.
 */
export function inline(value: Json): string {
  return typeof value === 'string' && /^\S(?:.*\S)?$/.test(value) ? value : JSON.stringify(value);
}

/** Formats names and their values as two aligned columns. */
export function fields(entries: readonly (readonly [string, Line])[]): Line[] {
  const width = widest(entries.map(([name]) => name));
  return entries.map(([name, value]) => [dim(pad(name, width)), '  ', ...value]);
}
