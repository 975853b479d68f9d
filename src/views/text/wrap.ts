import { widthOf } from './columns.js';
import { spanOf, type Line } from './line.js';
import { printable } from './printable.js';

const TAB = '    ';
const ASCII = /^[ -~]*$/;
const widths = new Map<string, number>();

/**
 * Wraps the last span of a line to `columns`. The spans before it, such as a gutter, are repeated on each line.
 */
export function wrapLine(line: Line, columns: number): Line[] {
  const margin = line.slice(0, -1);
  const { text, tone } = spanOf(line.at(-1) ?? '');
  const taken = margin.reduce((sum, part) => sum + columnsOf(spanOf(part).text), 0);
  if (taken > columns / 2) return [line];
  const pieces = breakText(printable(text).replaceAll('\t', TAB), Math.max(2, columns - taken));
  return pieces.map((piece) => [...margin, { text: piece, tone }]);
}

function breakText(text: string, columns: number): string[] {
  if (text.length <= columns && ASCII.test(text)) return [text];
  const pieces: string[] = [];
  let piece = '';
  let room = columns;
  for (const character of text) {
    const width = columnsOf(character);
    if (width > room) {
      pieces.push(piece);
      piece = '';
      room = columns;
    }
    piece += character;
    room -= width;
  }
  return [...pieces, piece];
}

/** `widthOf`, cached for single characters. */
function columnsOf(text: string): number {
  if (text.length > 2) return widthOf(text);
  const width = widths.get(text) ?? widthOf(text);
  widths.set(text, width);
  return width;
}

/** Wraps prose to `columns`, breaking between words where it can. */
export function wrapWords(text: string, columns: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(last) + 1 + widthOf(word) <= columns) {
      lines[lines.length - 1] = `${last} ${word}`;
    } else lines.push(...breakText(printable(word), Math.max(2, columns)));
  }
  return lines;
}
