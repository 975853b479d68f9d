import { dim, toned, type Line, type Tone } from './line.js';
import { count } from './units.js';

/** The prefix of every line of text from a host or a file, so that none can pass for tssh's own output. */
export const GUTTER = dim('│ ');

/** Splits text into lines, without trailing blank ones. */
export function linesOf(text: string): string[] {
  const trimmed = text.trimEnd();
  return trimmed === '' ? [] : trimmed.split(/\r?\n/);
}

export const firstLine = (text: string): string => text.trimStart().split(/\r?\n/, 1)[0] ?? '';

/** Puts `GUTTER` before each line of `text`. With `last`, only that many final lines are shown. */
export function quoted(text: string, last = Infinity): Line[] {
  const lines = linesOf(text);
  const cut = Math.max(0, lines.length - last);
  const shown = lines.slice(cut).map((line): Line => [GUTTER, line]);
  return cut > 0 ? [[dim(`… ${count(cut, 'earlier line')} (--json has them)`)], ...shown] : shown;
}

/** Quotes and colours a unified diff. Carriage returns stay visible, because they may be the only difference. */
export function quotedDiff(diff: string): Line[] {
  const lines = diff.replace(/\n$/, '').split('\n');
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  return lines.map((line, i) => [GUTTER, toned(i < firstHunk ? 'dim' : DIFF_TONES[line.charAt(0)], line)]);
}

const DIFF_TONES: Readonly<Record<string, Tone>> = { '+': 'green', '-': 'red', '@': 'cyan' };
