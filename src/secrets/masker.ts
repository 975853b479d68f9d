import { SecretFinder, type Span } from './finder.js';
import { formsOf } from './forms.js';

export const MASK = '********';
/**
 * Shown instead of a plugin's diff. Masking is not enough: the diff would show the old secret, which tssh does not
 * know.
 */
export const NO_DIFF = 'Not shown: the file holds a secret';

/** A finished line is delayed only if at least this many of its last characters may start a secret. */
const HELD_ACROSS_LINES = 4;

/** Masks text that arrives in chunks, where a secret may be split between two of them. */
export interface MaskedStream {
  /** Returns the masked text that is safe to show. An end that may start a secret is buffered. */
  push(text: string): string;
  /** Returns the masked rest of the buffer. */
  end(): string;
}

/** Replaces the secrets that it has learned with `MASK`, in all their forms. */
export class Masker {
  readonly #finder = new SecretFinder();
  readonly #learned = new Set<string>();

  /** True while it has learned no secret, so that callers can skip masking. */
  get isIdle(): boolean {
    return this.#finder.isEmpty;
  }

  /** How many secrets it has learned. */
  get count(): number {
    return this.#learned.size;
  }

  /** Makes a value a secret for the rest of the run. */
  learn(secret: string): void {
    if (this.#learned.has(secret)) return;
    this.#learned.add(secret);
    for (const form of formsOf(secret)) this.#finder.add(form);
  }

  holdsSecret(text: string): boolean {
    return this.spansIn(text).length > 0;
  }

  /** Where a complete text, such as a file or an argument, holds secrets. */
  spansIn(text: string): readonly Span[] {
    return this.#mayHold(text) ? this.#finder.find(text, true).spans : [];
  }

  mask(text: string): string {
    return this.#mayHold(text) ? masked(text, this.#finder.find(text).spans, 0, text.length) : text;
  }

  #mayHold(text: string): boolean {
    return !this.isIdle && this.#finder.mayFind(text);
  }

  stream(): MaskedStream {
    // `kept` is the text that may start a secret. Its first `shown` characters have already been returned.
    let kept = '';
    let shown = 0;
    const advance = (more: string, isLast: boolean): string => {
      const text = kept + more;
      if (this.isIdle) return text;
      const { spans, openAt } = this.#finder.find(text);
      const keepFrom = spans.find(([start, end]) => start < openAt && openAt < end)?.[0] ?? openAt;
      const tail = text.slice(keepFrom);
      const release = isLast || (tail.endsWith('\n') && tail.trimEnd().length < HELD_ACROSS_LINES);
      const until = Math.max(shown, release ? text.length : keepFrom);
      const output = masked(text, spans, shown, until);
      [kept, shown] = isLast ? ['', 0] : [tail, until - keepFrom];
      return output;
    };
    return { push: (text) => advance(text, false), end: () => advance('', true) };
  }
}

function masked(text: string, spans: readonly Span[], from: number, until: number): string {
  let output = '';
  let at = from;
  for (const [start, end] of spans) {
    if (end <= from || start >= until) continue;
    output += text.slice(at, start) + MASK;
    at = end;
  }
  return output + text.slice(at, until);
}
