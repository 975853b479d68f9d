/** A result that is usually there at once. Only what really waits pays for a promise. */
export type Awaitable<T> = T | Promise<T>;

export function after<T, R>(value: Awaitable<T>, next: (value: T) => Awaitable<R>): Awaitable<R> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** Maps one item after the other, waiting only where `change` does. */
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
