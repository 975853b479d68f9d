import stringWidth from 'string-width';
import { spanOf, type Line, type Span } from './line.js';
import { printable } from './printable.js';

/** Created on first use, because that loads Unicode tables. */
let graphemes: Intl.Segmenter | undefined;
/**
 * Matches text whose characters are all one column wide: ASCII and the views' own symbols. The width of such text
 * is its length, which is much faster than `stringWidth`.
 */
const NARROW = /^[ -~·…–›❯✓✗│━┄\u2800-\u28ff]*$/;
/** `clip` reads at most this many UTF-16 units for each column, so a huge text costs no more than a short one. */
const MOST_UNITS_A_COLUMN = 16;

const flat = (text: string): string => printable(text).replaceAll('\t', ' ');

/** The number of terminal columns that `text` takes after its control characters are escaped. */
export const widthOf = (text: string): number => (NARROW.test(text) ? text.length : stringWidth(flat(text)));

export const widest = (texts: readonly string[]): number =>
  texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);

export const pad = (text: string, columns: number): string =>
  flat(text) + ' '.repeat(Math.max(0, columns - widthOf(text)));

/** Shortens `text` to `columns`, and ends it with `…` if anything was cut. */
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

/** Shortens a line to `columns`. Ink's own truncation is not used, because it leaves wide characters too long. */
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
