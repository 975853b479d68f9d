import { stripVTControlCharacters } from 'node:util';
import { LIMITS } from '../../input/limits.js';

/** The latest line is looked for in this much of the end. */
const TAIL_CHARACTERS = 2000;

/** The end of what a step has printed so far. */
export interface Transcript {
  text: string;
  /** How many characters came before `text`. */
  cut: number;
}

export function append(transcript: Transcript, more: string): void {
  const text = transcript.text + more;
  if (text.length <= LIMITS.viewStepOutput) {
    transcript.text = text;
    return;
  }
  // Down to a half, so that the next pieces cost no copy.
  const half = text.length - LIMITS.viewStepOutput / 2;
  const start = half + text.slice(half, half + TAIL_CHARACTERS).indexOf('\n') + 1;
  transcript.cut += start;
  // A slice would keep the whole of a huge piece alive.
  transcript.text = Buffer.from(text.slice(start)).toString();
}

export function discard(transcript: Transcript): void {
  transcript.cut += transcript.text.length;
  transcript.text = '';
}

/** Lines as a terminal would leave them: without colour codes, and a progress bar in its last state. */
export function terminalLines(text: string): string[] {
  const lines = stripVTControlCharacters(text).trimEnd().split('\n');
  return lines.map((line) => line.split('\r').findLast((part) => part !== '') ?? '');
}

export const latestLine = ({ text }: Transcript): string =>
  terminalLines(text.slice(-TAIL_CHARACTERS)).at(-1)?.trim() ?? '';
