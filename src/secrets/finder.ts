export type Span = [start: number, end: number];

/** Where a text contains secrets. */
export interface Matches {
  /** Sorted, and not overlapping. */
  readonly spans: Span[];
  /** The offset of a possible form that the end of the text cuts off. The text's length if there is none. */
  readonly openAt: number;
}

/** Forms are indexed by this many leading characters. */
const KEY_LENGTH = 3;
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
/** A rolling hash of the last three characters: each one is shifted out by the third after it. */
const rolled = (hash: number, code: number): number => ((hash << BITS_A_CHARACTER) ^ code) & (HASHES - 1);

/**
 * Finds the forms of all secrets (see `formsOf`) in one pass over a text. Line ends are ignored in both,
 * because base64 gets wrapped and terminals add carriage returns.
 */
export class SecretFinder {
  readonly #forms = new Set<string>();
  readonly #byStart = new Map<string, string[]>();
  /** The first one and two characters of every form. */
  readonly #beginnings = new Set<string>();

  /** Has a 1 at the hash of each form's first three characters. */
  readonly #starts = new Uint8Array(HASHES);
  #anyShort = false;

  get isEmpty(): boolean {
    return this.#forms.size === 0;
  }

  add(written: string): void {
    const form = withoutLineEnds(written);
    if (form.trim() === '' || this.#forms.has(form)) return;
    this.#forms.add(form);
    const key = form.slice(0, KEY_LENGTH);
    this.#byStart.set(key, [...(this.#byStart.get(key) ?? []), form]);
    this.#beginnings.add(form.slice(0, 1)).add(form.slice(0, 2));
    if (key.length < KEY_LENGTH) this.#anyShort = true;
    else this.#starts[key.split('').reduce((hash, unit) => rolled(hash, unit.charCodeAt(0)), 0)] = 1;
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

  find(text: string): Matches {
    const flat = withoutLineEnds(text);
    const rest = text.length >= CUT_TEXT_LENGTH ? this.#restAtStart(flat) : 0;
    const spans: Span[] = rest > 0 ? [[0, rest]] : [];
    let openAt: number | undefined;
    for (let at = 0; at < flat.length; at++) {
      if (!this.#beginnings.has(flat.charAt(at))) continue;
      const { length, open } = this.#matchAt(flat, at);
      if (open) openAt ??= at;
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

  #matchAt(flat: string, at: number): { length: number; open: boolean } {
    const left = flat.length - at;
    let length = 0;
    let open = left < KEY_LENGTH && this.#beginnings.has(flat.slice(at));
    for (let size = 1; size <= Math.min(KEY_LENGTH, left); size++) {
      for (const form of this.#byStart.get(flat.slice(at, at + size)) ?? []) {
        if (form.length > left) open ||= form.startsWith(flat.slice(at));
        else if (flat.startsWith(form, at)) length = Math.max(length, form.length);
        length = Math.max(length, quotedLength(form, flat, at));
      }
    }
    return { length, open };
  }

  /** Returns the length of the longest suffix of any form that the text starts with. */
  #restAtStart(flat: string): number {
    const head = flat.slice(0, SHORTEST_REST);
    let longest = 0;
    for (const form of head.length === SHORTEST_REST ? this.#forms : []) {
      for (let at = form.indexOf(head); at >= 0; at = form.indexOf(head, at + 1)) {
        if (flat.startsWith(form.slice(at))) longest = Math.max(longest, form.length - at);
      }
    }
    return longest;
  }
}

/** Returns the length of the start of `form` at `at` if an ellipsis follows it, and otherwise 0. */
function quotedLength(form: string, flat: string, at: number): number {
  let length = 0;
  while (length < form.length && form[length] === flat[at + length]) length++;
  // The match may have run into the ellipsis, if the form has dots there. So look two characters back too.
  const isCut = /\.\.\.|…/.test(flat.slice(at + length - 2, at + length + 3));
  return length >= SHORTEST_QUOTE && isCut ? length : 0;
}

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
