import { stringify } from 'yaml';
import { isList, Scalar, type Value } from '../value.js';

/** Written out here because a JavaScript object would move keys such as `443` to the front. */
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

/** Without a final newline. Text that either version of YAML would read as something else is quoted. */
export function yamlText(value: Value): string {
  const options = {
    compat: 'yaml-1.1',
    lineWidth: 0,
    aliasDuplicateObjects: false,
    customTags: [TYPED_NUMBER],
  };
  return stringify(plainOf(value), options).replace(/\n$/, '');
}

/** A number goes out as it was typed: `1.10` and `0644` mean something else once tidied. */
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
