import { PrefixTree } from './prefix-tree.js';

export type Span = [start: number, end: number];

/** Where a text contains secrets. */
export interface Matches {
  /** Sorted, and not overlapping. */
  readonly spans: Span[];
  /** The offset of a possible form that the end of the text cuts off. The text's length if there is none. */
  readonly openAt: number;
}

/** A hash of this many leading characters of each form rules out most places in a text at once. */
const KEY_LENGTH = 4;
/** A text this long may be the kept end of a longer output, and so may start in the middle of a secret. */
const CUT_TEXT_LENGTH = 16_000;
/** The shortest end of a secret that is recognised at the start of such a text. */
const SHORTEST_REST = 4;
/**
 * A message may quote only the start of a long value, and then an ellipsis. Such a start is found if it is at
 * least this long.
 */
const SHORTEST_QUOTE = 12;

const [LF, CR] = [0x0a, 0x0d];
const BITS_A_CHARACTER = 5;
const HASHES = 2 ** (BITS_A_CHARACTER * KEY_LENGTH);
/** A rolling hash of the last `KEY_LENGTH` characters: earlier ones are shifted out. */
const rolled = (hash: number, code: number): number => ((hash << BITS_A_CHARACTER) ^ code) & (HASHES - 1);

function hashAt(text: string, at: number): number {
  let hash = 0;
  for (let next = at; next < at + KEY_LENGTH; next++) hash = rolled(hash, text.charCodeAt(next));
  return hash;
}

/**
 * Finds the forms of all secrets (see `formsOf`) in one pass over a text. Line ends are ignored in both,
 * because base64 gets wrapped and terminals add carriage returns.
 */
export class SecretFinder {
  readonly #forms = new PrefixTree();
  /** The forms by their last `SHORTEST_REST` characters. */
  readonly #byEnd = new Map<string, string[]>();
  #longest = 0;

  /** Has a 1 at the hash of each form's first `KEY_LENGTH` characters. */
  readonly #starts = new Uint8Array(HASHES);
  #anyShort = false;

  get isEmpty(): boolean {
    return this.#longest === 0;
  }

  add(written: string): void {
    const form = withoutLineEnds(written);
    if (form.trim() === '' || !this.#forms.add(form)) return;
    this.#longest = Math.max(this.#longest, form.length);
    const end = form.slice(-SHORTEST_REST);
    const alike = this.#byEnd.get(end);
    if (alike) alike.push(form);
    else this.#byEnd.set(end, [form]);
    if (form.length < KEY_LENGTH) this.#anyShort = true;
    else this.#starts[hashAt(form, 0)] = 1;
  }

  /**
   * A quick test before `find`, since most texts have no secret. If it is false, `find` would give no span.
   */
  mayFind(text: string): boolean {
    if (this.#anyShort || text.length >= CUT_TEXT_LENGTH) return true;
    const starts = this.#starts;
    for (let at = 0, hash = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code !== LF && code !== CR && starts[(hash = rolled(hash, code))] === 1) return true;
    }
    return false;
  }

  /** With `isWhole`, the text is known not to be the end of a longer one. */
  find(text: string, isWhole = false): Matches {
    const flat = withoutLineEnds(text);
    const rest = !isWhole && text.length >= CUT_TEXT_LENGTH ? this.#restAtStart(flat) : 0;
    const spans: Span[] = rest > 0 ? [[0, rest]] : [];
    let openAt: number | undefined;
    for (let at = 0; at < flat.length; at++) {
      const hasKey = !this.#anyShort && at + KEY_LENGTH <= flat.length;
      if (hasKey && this.#starts[hashAt(flat, at)] === 0) continue;
      const { whole, shared, goesOn } = this.#forms.matchAt(flat, at);
      if (goesOn && at + shared === flat.length) openAt ??= at;
      const length = isQuotedStart(flat, at, shared) ? shared : whole;
      if (length === 0) continue;
      const last = spans.at(-1);
      if (last && at < last[1]) last[1] = Math.max(last[1], at + length);
      else spans.push([at, at + length]);
    }
    if (spans.length === 0 && openAt === undefined) return { spans, openAt: text.length };
    const placeOf = placesIn(text, flat);
    return {
      spans: spans.map(([start, end]) => [placeOf(start), placeOf(end - 1) + 1]),
      openAt: openAt === undefined ? text.length : placeOf(openAt),
    };
  }

  /** Returns the length of the longest suffix of any form that the text starts with. */
  #restAtStart(flat: string): number {
    for (let length = Math.min(this.#longest, flat.length); length >= SHORTEST_REST; length--) {
      const forms = this.#byEnd.get(flat.slice(length - SHORTEST_REST, length));
      const rest = forms && flat.slice(0, length);
      if (rest && forms.some((form) => form.endsWith(rest))) return length;
    }
    return 0;
  }
}

/** Whether the start of a form, from `at` and `length` long, is followed by an ellipsis. */
const isQuotedStart = (flat: string, at: number, length: number): boolean =>
  // The match may have run into the ellipsis, if the form has dots there. So look two characters back too.
  length >= SHORTEST_QUOTE && /\.\.\.|…/.test(flat.slice(at + length - 2, at + length + 3));

const withoutLineEnds = (text: string): string => text.replace(/[\r\n]+/g, '');

/** Returns a function that maps an offset in `flat`, which has no line ends, to the offset in `text`. */
function placesIn(text: string, flat: string): (at: number) => number {
  if (flat.length === text.length) return (at) => at;
  const places = new Uint32Array(flat.length);
  for (let at = 0, next = 0; at < text.length; at++) {
    if (text[at] !== '\n' && text[at] !== '\r') places[next++] = at;
  }
  return (at) => places[at] ?? text.length;
}
