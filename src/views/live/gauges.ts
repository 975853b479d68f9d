import { dim, toned, type Line, type Span, type Tone } from '../text/line.js';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

export const spinner = (tone: Tone, frame: number): Span =>
  toned(tone, SPINNER.charAt(frame % SPINNER.length));

/** Draws a progress bar. `share` is the completed part, from 0 to 1. */
export function bar(share: number, columns: number, tone: Tone): Line {
  const filled = Math.floor(columns * Math.min(1, share));
  return [toned(tone, '━'.repeat(filled)), dim('┄'.repeat(columns - filled))];
}
