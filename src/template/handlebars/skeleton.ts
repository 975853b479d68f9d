import { randomBytes } from 'node:crypto';
import { formatBytes, LIMITS } from '../../input/limits.js';
import type { Origin } from '../../input/problem.js';
import type { Value } from '../../input/value.js';
import { estimatedSize } from './meaning.js';
import { refuseAt, type Writer } from './run.js';
import type { Text } from './syntax.js';

/** What a state file's blocks came to: its own texts, and the place of each value between them. */
export type Segments = readonly (Text | Origin)[];

/** The place of a value that waits outside the YAML until that is parsed. */
export interface Slot {
  readonly at: Origin;
  /** A backslash written just before it, which between double quotes would escape its token. */
  readonly prefix: string;
}

/** A state file after its blocks have run, with a token in place of every value. */
export interface Skeleton {
  readonly text: string;
  /** For each line of `text`, the line of the source that wrote it. */
  readonly sourceLines: readonly number[];
  readonly slots: readonly Slot[];
}

/** Random, so that no file holds it. Values are never searched for it. */
export const TOKEN_START = `_${randomBytes(5).toString('hex')}_`;
/** Captures the index of the slot. */
export const TOKEN = new RegExp(`${TOKEN_START}(\\d+)_`, 'g');

const tokenLength = (index: number): number => TOKEN_START.length + String(index).length + 1;

/** Notes what a state file writes, without making its text: most hosts' is that of an earlier one. */
export class SegmentRecorder implements Writer {
  readonly segments: (Text | Origin)[] = [];
  /** By slot. */
  readonly values: Value[] = [];
  private length = 0;
  private valuesSize = 0;

  constructor(private readonly locate: (line: number) => Origin) {}

  text(text: Text): void {
    this.grow(text.text.length, text.line);
    this.segments.push(text);
  }

  value(value: Value, at: Origin): void {
    this.valuesSize += estimatedSize(value);
    if (this.valuesSize > LIMITS.templateOutputBytes) {
      refuseAt(
        at,
        `the values in this file come to more than ${formatBytes(LIMITS.templateOutputBytes)}, which is the limit.`,
      );
    }
    this.grow(tokenLength(this.values.length), at.line);
    this.segments.push(at);
    this.values.push(value);
  }

  private grow(length: number, line: number): void {
    this.length += length;
    if (this.length <= LIMITS.fileBytes) return;
    const limit = formatBytes(LIMITS.fileBytes);
    refuseAt(this.locate(line), `this file renders to more than ${limit}, which is the limit. Split it.`);
  }
}

export function skeletonOf(segments: Segments): Skeleton {
  const pieces: string[] = [];
  const sourceLines = [1];
  const slots: Slot[] = [];
  let lineIsBlank = true;

  // A line belongs to whatever wrote its first visible character.
  const write = (text: string, line: number): void => {
    pieces.push(text);
    for (const [offset, part] of text.split('\n').entries()) {
      if (offset > 0) sourceLines.push(line + offset);
      else if (lineIsBlank) sourceLines[sourceLines.length - 1] = line;
      lineIsBlank = (offset > 0 || lineIsBlank) && part.trim() === '';
    }
  };

  const takeBackslash = (): string => {
    const before = pieces.at(-1) ?? '';
    let count = 0;
    while (before[before.length - 1 - count] === '\\') count++;
    if (count % 2 === 0) return '';
    pieces[pieces.length - 1] = before.slice(0, -1);
    return '\\';
  };

  for (const segment of segments) {
    if ('kind' in segment) write(segment.text, segment.line);
    else {
      const prefix = takeBackslash();
      write(`${TOKEN_START}${slots.length}_`, segment.line);
      slots.push({ at: segment, prefix });
    }
  }
  return { text: pieces.join(''), sourceLines, slots };
}
