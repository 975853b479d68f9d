import { paint, type Line } from './line.js';
import { printable } from './printable.js';
import { GUTTER } from './quoted.js';

const LINE_END = 0x0a;
const SPACE = 0x20;
const TILDE = 0x7e;
const FIRST_SIZE = 2 ** 16;
/** The most bytes that one UTF-16 unit of a string takes in UTF-8. */
const MOST_BYTES = 3;

/**
 * Builds output directly as bytes, for listings so long that building strings would take most of the time. Control
 * characters are escaped as text is added.
 */
export class OutputBuffer {
  #bytes = Buffer.allocUnsafe(FIRST_SIZE);
  #size = 0;
  readonly #gutter: Uint8Array;

  constructor(private readonly colour: boolean) {
    this.#gutter = Buffer.from(paint([GUTTER], colour));
  }

  get size(): number {
    return this.#size;
  }

  /** Returns the buffer's content, and empties the buffer. */
  take(): PrintableBytes {
    const taken = this.#bytes.subarray(0, this.#size) as Uint8Array as PrintableBytes;
    this.#bytes = Buffer.allocUnsafe(FIRST_SIZE);
    this.#size = 0;
    return taken;
  }

  /** Returns a copy of the bytes that were added since the buffer had this `size`. */
  since(size: number): PrintableBytes {
    return Buffer.from(this.#bytes.subarray(size, this.#size)) as Uint8Array as PrintableBytes;
  }

  /** Adds bytes that `since` returned earlier. */
  repeat(bytes: PrintableBytes): void {
    this.#reserve(bytes.length);
    this.#bytes.set(bytes, this.#size);
    this.#size += bytes.length;
  }

  /** Adds a line, indented by `margin` spaces. */
  add(margin: number, line: Line): void {
    this.#indent(margin);
    for (const part of line) {
      if (typeof part === 'string') this.#addText(part);
      else if (this.colour) this.#addSafe(paint([part], true));
      else this.#addText(part.text);
    }
    this.#endLine();
  }

  /** Adds the same lines as `quoted(foreign)` returns, each indented by `margin` spaces. */
  quote(margin: number, foreign: string): void {
    const text = foreign.trimEnd();
    for (let at = 0; at < text.length; at++) {
      this.#beginQuote(margin);
      const start = at;
      const size = this.#size;
      at = this.#addAscii(text, at);
      if (at < text.length && text.charCodeAt(at) !== LINE_END) {
        // The line is not plain ASCII. Discard what was copied of it, and add it again escaped.
        this.#size = size;
        at = text.indexOf('\n', at);
        const line = text.slice(start, at < 0 ? undefined : at);
        this.#addSafe(printable(line.endsWith('\r') ? line.slice(0, -1) : line));
        if (at < 0) at = text.length;
      }
      this.#endLine();
    }
  }

  #beginQuote(margin: number): void {
    this.#indent(margin);
    const gutter = this.#gutter;
    this.#reserve(gutter.length);
    const bytes = this.#bytes;
    const size = this.#size;
    for (let at = 0; at < gutter.length; at++) bytes[size + at] = gutter[at] ?? SPACE;
    this.#size = size + gutter.length;
  }

  #addText(text: string): void {
    const end = this.#addAscii(text, 0);
    if (end < text.length) this.#addSafe(printable(text.slice(end)));
  }

  /** Copies `text` up to the first character that is not printable ASCII, and returns that character's index. */
  #addAscii(text: string, from: number): number {
    this.#reserve(text.length - from);
    const bytes = this.#bytes;
    let size = this.#size;
    let at = from;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code < SPACE || code > TILDE) break;
      bytes[size++] = code;
    }
    this.#size = size;
    return at;
  }

  #addSafe(text: string): void {
    this.#reserve(text.length * MOST_BYTES);
    this.#size += this.#bytes.write(text, this.#size);
  }

  #indent(margin: number): void {
    this.#reserve(margin);
    const bytes = this.#bytes;
    const end = this.#size + margin;
    for (let at = this.#size; at < end; at++) bytes[at] = SPACE;
    this.#size = end;
  }

  #endLine(): void {
    this.#reserve(1);
    this.#bytes[this.#size++] = LINE_END;
  }

  #reserve(more: number): void {
    if (this.#size + more <= this.#bytes.length) return;
    const larger = Buffer.allocUnsafe(2 * (this.#size + more));
    this.#bytes.copy(larger, 0, 0, this.#size);
    this.#bytes = larger;
  }
}

/** Complete lines, as bytes that are safe to print. The brand ensures that only an OutputBuffer creates them. */
export type PrintableBytes = Uint8Array & { readonly printable: unique symbol };
