import { ArgumentError } from './state.js';

/** Returns the one of `keys` that the step gives, if any, and throws if it gives two. `false` counts as not given. */
export function atMostOne<Key extends string>(
  args: Partial<Record<Key, unknown>>,
  keys: readonly Key[],
): Key | undefined {
  const [first, second] = keys.filter((key) => args[key] !== undefined && args[key] !== false);
  if (first === undefined || second === undefined) return first;
  throw new ArgumentError(second, `This step takes "${first}" or "${second}", not both. Remove one.`);
}
