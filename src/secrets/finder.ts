export type Span = [start: number, end: number];

export interface Matches {
  /** In order, and apart from one another. */
  readonly spans: Span[];
  /** Where the text ends in what may be the beginning of a form. Its length, if it does not. */
  readonly openAt: number;
}

const KEY_LENGTH = 3;
/** Of a long output only the end is kept, which may begin inside a secret. */
const CUT_TEXT_LENGTH = 16_000;
const SHORTEST_REST = 4;
/** A message quotes only the beginning of a long value, and then an ellipsis. */
const SHORTEST_QUOTE = 12;

const [LF, CR] = [0x0a, 0x0d];
const BITS_A_CHARACTER = 5;
const HASHES = 2 ** (BITS_A_CHARACTER * KEY_LENGTH);
/** Each character is shifted out again by the third after it. */
const rolled = (hash: number, code: number): number => ((hash << BITS_A_CHARACTER) ^ code) & (HASHES - 1);

/**
 * Finds many forms in one pass, whatever their number. Line ends are skipped on both sides, since
 * base64 is wrapped and terminals add carriage returns.
 */
export class SecretFinder {
  readonly #forms = new Set<string>();
  readonly #byStart = new Map<string, string[]>();
  /** The first one and two characters of every form. */
  readonly #beginnings = new Set<string>();

  /** By the hash of each form's first three characters. */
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

  /** False only where `find` would give no span. It is far quicker, and most texts hold no secret. */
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

  /** The length of the longest end of a form with which the text begins. */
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

function quotedLength(form: string, flat: string, at: number): number {
  let length = 0;
  while (length < form.length && form[length] === flat[at + length]) length++;
  // The form may itself go on with a dot.
  const isCut = /\.\.\.|…/.test(flat.slice(at + length - 2, at + length + 3));
  return length >= SHORTEST_QUOTE && isCut ? length : 0;
}

const withoutLineEnds = (text: string): string => text.replace(/[\r\n]+/g, '');

/** Turns a position in the flat text into one in the whole. */
function placesIn(text: string, flat: string): (at: number) => number {
  if (flat.length === text.length) return (at) => at;
  const places = new Uint32Array(flat.length);
  for (let at = 0, next = 0; at < text.length; at++) {
    if (text[at] !== '\n' && text[at] !== '\r') places[next++] = at;
  }
  return (at) => places[at] ?? text.length;
}
