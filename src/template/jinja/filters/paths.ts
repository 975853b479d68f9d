import {
  after,
  mapSequentially,
  resolveDeferred,
  Undefined,
  type Awaitable,
  type PyValue,
} from '../../../python/index.js';
import { itemOf } from '../python/access.js';

/** Reads a filter's `attribute`, such as `'user.groups.0'`, from each item. Without one, returns the items. */
export function pluck(
  items: readonly PyValue[],
  attribute: PyValue = null,
  fallback: PyValue = null,
): Awaitable<PyValue[]> {
  return mapSequentially(items, readerOf(attribute, fallback));
}

export function readerOf(
  attribute: PyValue,
  fallback: PyValue = null,
): (item: PyValue) => Awaitable<PyValue> {
  if (attribute === null) return resolveDeferred;
  const keys =
    typeof attribute === 'string'
      ? attribute.split('.').map((key) => (/^\d+$/.test(key) ? Number(key) : key))
      : [attribute];
  const step = (subject: PyValue, key: PyValue): Awaitable<PyValue> =>
    after(itemOf(subject, key), (value) =>
      fallback !== null && value instanceof Undefined ? fallback : value,
    );
  return (item) =>
    keys.reduce<Awaitable<PyValue>>((subject, key) => after(subject, (value) => step(value, key)), item);
}
