import { formatBytes, LIMITS } from '../input/limits.js';
import { PyError } from './values.js';

/** Call it with the length of a text before making it, or while it grows. */
export function checkTextLength(length: number): void {
  if (length <= LIMITS.templateOutputBytes) return;
  throw new PyError(`This makes more than ${formatBytes(LIMITS.templateOutputBytes)} of text, the limit.`);
}

/** Call it on each level of a walk through a value. */
export function checkNesting(depth: number): void {
  if (depth <= LIMITS.nesting) return;
  throw new PyError(`This value holds itself, or is nested more than ${LIMITS.nesting} deep, the limit.`);
}

/** Stops as soon as the text is too long: a list that holds another many times over can be vast in print. */
export function joinChecked<T>(items: Iterable<T>, separator: string, show: (item: T) => string): string {
  let text: string | undefined;
  for (const item of items) {
    text = text === undefined ? show(item) : text + separator + show(item);
    checkTextLength(text.length);
  }
  return text ?? '';
}
