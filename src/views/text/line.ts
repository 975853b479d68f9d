import { printable } from './printable.js';

export type Tone = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'magenta' | 'cyan';

/** A piece of text in one colour or style. */
export interface Span {
  readonly text: string;
  readonly tone?: Tone;
}

/** Exactly one line of output. It may contain untrusted text, because `paint` escapes control characters. */
export type Line = readonly (Span | string)[];

export const BLANK: Line = [];

export const toned = (tone: Tone | undefined, text: string): Span => ({ text, tone });
export const bold = (text: string): Span => toned('bold', text);
export const dim = (text: string): Span => toned('dim', text);

export function indent(columns: number, lines: readonly Line[]): Line[] {
  const margin = ' '.repeat(columns);
  return lines.map((line) => [margin, ...line]);
}

/** Joins blocks of lines with a blank line between them, and skips empty blocks. */
export function paragraphs(blocks: readonly (readonly Line[])[]): Line[] {
  return blocks.filter((block) => block.length > 0).flatMap((block, i) => (i ? [BLANK, ...block] : block));
}

export const spanOf = (part: Span | string): Span => (typeof part === 'string' ? { text: part } : part);

/** The terminal's escape code (Select Graphic Rendition) for each tone. */
const SGR: Readonly<Record<Tone, number>> = {
  bold: 1,
  dim: 2,
  red: 31,
  green: 32,
  yellow: 33,
  magenta: 35,
  cyan: 36,
};

/** Turns a line into text that is safe to print, with colour codes if `colour` is set. */
export function paint(line: Line, colour: boolean): string {
  let painted = '';
  for (const part of line) {
    if (typeof part === 'string') painted += printable(part);
    else if (colour && part.tone) painted += `\x1b[${SGR[part.tone]}m${printable(part.text)}\x1b[0m`;
    else painted += printable(part.text);
  }
  return painted;
}
