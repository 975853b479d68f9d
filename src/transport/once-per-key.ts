/** Remembers the answer for each key. A promise is remembered at once, so callers at the same time share it. */
export function oncePerKey<T>(make: (key: string) => T): (key: string) => T {
  const answers = new Map<string, T>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, make(key));
    return answers.get(key) as T;
  };
}
