import { dim, toned, type Line, type Tone } from './line.js';
import { count } from './units.js';

/** Stands before every line of foreign text, so that none can pass for a line of tssh's own. */
export const GUTTER = dim('│ ');

export function linesOf(text: string): string[] {
  const trimmed = text.trimEnd();
  return trimmed === '' ? [] : trimmed.split(/\r?\n/);
}

export const firstLine = (text: string): string => text.trimStart().split(/\r?\n/, 1)[0] ?? '';

/** Text of any number of lines, or its `last` ones. */
export function quoted(text: string, last = Infinity): Line[] {
  const lines = linesOf(text);
  const cut = Math.max(0, lines.length - last);
  const shown = lines.slice(cut).map((line): Line => [GUTTER, line]);
  return cut > 0 ? [[dim(`… ${count(cut, 'earlier line')} (--json has them)`)], ...shown] : shown;
}

/** A unified diff. Carriage returns stay visible, since they may be all that differs. */
export function quotedDiff(diff: string): Line[] {
  const lines = diff.replace(/\n$/, '').split('\n');
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  return lines.map((line, i) => [GUTTER, toned(i < firstHunk ? 'dim' : DIFF_TONES[line.charAt(0)], line)]);
}

const DIFF_TONES: Readonly<Record<string, Tone>> = { '+': 'green', '-': 'red', '@': 'cyan' };
