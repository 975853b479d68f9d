import { SecretFinder, type Span } from './finder.js';
import { formsOf } from './forms.js';

export const MASK = '********';
/** In place of a diff. Masking would not do: beside the new secret it shows the old, which no run knows. */
export const NO_DIFF = 'Not shown: the file holds a secret';

/** Fewer characters than this, before a line end, are not worth keeping a finished line from its reader. */
const HELD_ACROSS_LINES = 4;

/** Masks text that comes in pieces. */
export interface MaskedStream {
  /** Gives what can be shown by now, and holds back an end that may begin a secret. */
  push(text: string): string;
  /** Gives what was held back. */
  end(): string;
}

export class Masker {
  readonly #finder = new SecretFinder();

  /** True until it has learned a secret. Until then there is nothing to look for. */
  get isIdle(): boolean {
    return this.#finder.isEmpty;
  }

  learn(secret: string): void {
    for (const form of formsOf(secret)) this.#finder.add(form);
  }

  holdsSecret(text: string): boolean {
    return this.#mayHold(text) && this.#finder.find(text).spans.length > 0;
  }

  mask(text: string): string {
    return this.#mayHold(text) ? masked(text, this.#finder.find(text).spans, 0, text.length) : text;
  }

  #mayHold(text: string): boolean {
    return !this.isIdle && this.#finder.mayFind(text);
  }

  stream(): MaskedStream {
    // What may belong to a secret that is not complete yet, of which the first `shown` characters have gone out.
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
