import { stripVTControlCharacters } from 'node:util';
import { LIMITS } from '../../input/limits.js';

/** How many characters are searched for a line break, so that one huge line costs little. */
const TAIL_CHARACTERS = 2000;

/** The most recent output of a step. */
export interface Transcript {
  text: string;
  /** How many earlier characters were dropped from the start of `text`. */
  cut: number;
}

/** Adds output, and drops the oldest once the transcript exceeds `LIMITS.viewStepOutput`. */
export function append(transcript: Transcript, more: string): void {
  const text = transcript.text + more;
  if (text.length <= LIMITS.viewStepOutput) {
    transcript.text = text;
    return;
  }
  // Cut down to half the limit, so that the next appends do not each copy the text.
  const half = text.length - LIMITS.viewStepOutput / 2;
  const start = half + text.slice(half, half + TAIL_CHARACTERS).indexOf('\n') + 1;
  transcript.cut += start;
  // Copy through a Buffer, because V8 keeps the whole original string in memory for as long as a slice of it
  // lives.
  transcript.text = Buffer.from(text.slice(start)).toString();
}

export function discard(transcript: Transcript): void {
  transcript.cut += transcript.text.length;
  transcript.text = '';
}

/**
 * Splits output into lines without colour codes. Of a line that carriage returns overwrite, such as a progress
 * bar, only the last version is kept.
 */
export function terminalLines(text: string): string[] {
  const lines = stripVTControlCharacters(text).trimEnd().split('\n');
  return lines.map((line) => line.split('\r').findLast((part) => part !== '') ?? '');
}

export const latestLine = ({ text }: Transcript): string =>
  terminalLines(text.slice(-TAIL_CHARACTERS)).at(-1)?.trim() ?? '';
