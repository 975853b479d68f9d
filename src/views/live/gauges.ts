import { dim, toned, type Line, type Span, type Tone } from '../text/line.js';

export const FRAME_MS = 100;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

export const spinner = (tone: Tone, now: number): Span =>
  toned(tone, SPINNER.charAt(Math.floor(now / FRAME_MS) % SPINNER.length));

/** `share` runs from 0 to 1. */
export function bar(share: number, columns: number, tone: Tone): Line {
  const filled = Math.floor(columns * Math.min(1, share));
  return [toned(tone, '━'.repeat(filled)), dim('┄'.repeat(columns - filled))];
}
