import type { Json } from '../../input/value.js';
import { pad, widest } from './columns.js';
import { dim, type Line } from './line.js';

/** A value on one line. Text is bare unless that would hide its ends or its line breaks. */
export function inline(value: Json): string {
  return typeof value === 'string' && /^\S(?:.*\S)?$/.test(value) ? value : JSON.stringify(value);
}

/** Names and their values, in two columns. */
export function fields(entries: readonly (readonly [string, Line])[]): Line[] {
  const width = widest(entries.map(([name]) => name));
  return entries.map(([name, value]) => [dim(pad(name, width)), '  ', ...value]);
}
