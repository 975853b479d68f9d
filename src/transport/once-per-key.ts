/** Memoises `make` by key. A promise is stored at once, so concurrent callers share it. */
export function oncePerKey<T>(make: (key: string) => T): (key: string) => T {
  const answers = new Map<string, T>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, make(key));
    return answers.get(key) as T;
  };
}
