import { stringify } from 'yaml';
import { isList, Scalar, type Value } from '../value.js';

/**
 * Serialises a value as JSON. JSON.stringify would need objects, which move keys such as `443` to the front.
 */
export function jsonText(value: Value, indent = 0, margin = ''): string {
  if (value instanceof Scalar) return JSON.stringify(value.value);
  const inner = margin + ' '.repeat(indent);
  const colon = indent > 0 ? ': ' : ':';
  const items = isList(value)
    ? value.map((item) => jsonText(item, indent, inner))
    : [...value].map(([key, item]) => JSON.stringify(key) + colon + jsonText(item, indent, inner));
  const compact = indent === 0 || items.length === 0;
  const body = compact ? items.join(',') : `\n${inner}${items.join(`,\n${inner}`)}\n${margin}`;
  return isList(value) ? `[${body}]` : `{${body}}`;
}

/** Serialises a value as YAML, without a final newline. Text that YAML 1.1 or 1.2 would misread is quoted. */
export function yamlText(value: Value): string {
  const options = {
    compat: 'yaml-1.1',
    lineWidth: 0,
    aliasDuplicateObjects: false,
    customTags: [TYPED_NUMBER],
  };
  return stringify(plainOf(value), options).replace(/\n$/, '');
}

/** Writes a number as it was typed, because normalising `1.10` or `0644` would change its meaning. */
const TYPED_NUMBER = {
  tag: '!typed',
  default: true,
  identify: (value: unknown): boolean => value instanceof Scalar,
  resolve: (text: string): Scalar => Scalar.plain(text),
  stringify: ({ value }: { value: unknown }): string => (value as Scalar).text,
};

function plainOf(value: Value): unknown {
  if (value instanceof Scalar) return typeof value.value === 'number' ? value : value.value;
  if (isList(value)) return value.map(plainOf);
  return new Map([...value].map(([key, item]) => [key, plainOf(item)]));
}
