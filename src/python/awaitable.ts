/** A value or a promise of one. Most template operations are synchronous, and a promise for each would be slow. */
export type Awaitable<T> = T | Promise<T>;

export function after<T, R>(value: Awaitable<T>, next: (value: T) => Awaitable<R>): Awaitable<R> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** Maps the items one after another. Returns a promise only if `change` does. */
export function mapSequentially<T, R>(
  items: readonly T[],
  change: (item: T) => Awaitable<R>,
  results: R[] = [],
): Awaitable<R[]> {
  while (results.length < items.length) {
    const result = change(items[results.length] as T);
    if (result instanceof Promise) {
      return result.then((value) => {
        results.push(value);
        return mapSequentially(items, change, results);
      });
    }
    results.push(result);
  }
  return results;
}
