import { formatBytes, LIMITS } from '../input/limits.js';
import { PyError } from './values.js';

/** Throws if a text of this length would exceed the output limit. Call it before or while building the text. */
export function checkTextLength(length: number): void {
  if (length <= LIMITS.templateOutputBytes) return;
  throw new PyError(`This makes more than ${formatBytes(LIMITS.templateOutputBytes)} of text, the limit.`);
}

/** Throws if `depth` exceeds the nesting limit. Call it at each level of a recursion through a value. */
export function checkNesting(depth: number): void {
  if (depth <= LIMITS.nesting) return;
  throw new PyError(`This value holds itself, or is nested more than ${LIMITS.nesting} deep, the limit.`);
}

/**
 * Joins the items, and throws as soon as the text is too long. A small list that contains another many times can
 * print as a huge text.
 */
export function joinChecked<T>(items: Iterable<T>, separator: string, show: (item: T) => string): string {
  let text: string | undefined;
  for (const item of items) {
    text = text === undefined ? show(item) : text + separator + show(item);
    checkTextLength(text.length);
  }
  return text ?? '';
}
