import stringWidth from 'string-width';
import { spanOf, type Line, type Span } from './line.js';
import { printable } from './printable.js';

/** Made when first needed, since that loads Unicode tables. */
let graphemes: Intl.Segmenter | undefined;
/** ASCII and the symbols of our own views, which are measured far faster by their length. */
const NARROW = /^[ -~·…–›❯✓✗│━┄\u2800-\u28ff]*$/;
/** Bounds the work spent on a text of which only the start is shown. */
const MOST_UNITS_A_COLUMN = 16;

const flat = (text: string): string => printable(text).replaceAll('\t', ' ');

/** The columns that a text takes on a terminal once it is printable. */
export const widthOf = (text: string): number => (NARROW.test(text) ? text.length : stringWidth(flat(text)));

export const widest = (texts: readonly string[]): number =>
  texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);

export const pad = (text: string, columns: number): string =>
  flat(text) + ' '.repeat(Math.max(0, columns - widthOf(text)));

export function clip(text: string, columns: number): string {
  const start = flat(text.slice(0, (columns + 1) * MOST_UNITS_A_COLUMN));
  if (widthOf(start) <= columns) return start;
  let kept = '';
  let room = columns - 1;
  graphemes ??= new Intl.Segmenter();
  for (const { segment } of graphemes.segment(start)) {
    room -= widthOf(segment);
    if (room < 0) break;
    kept += segment;
  }
  return `${kept}…`;
}

/** A printable line of at most that many columns. Ink's own truncation overshoots on wide characters. */
export function clipLine(line: Line, columns: number): Span[] {
  const spans: Span[] = [];
  let room = columns;
  for (const { text, tone } of line.map(spanOf)) {
    if (room === 0) break;
    const kept = clip(text, room);
    spans.push({ text: kept, tone });
    if (kept !== text && kept.endsWith('…')) break;
    room -= widthOf(kept);
  }
  return spans;
}
