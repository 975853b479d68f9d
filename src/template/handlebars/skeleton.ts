// Builds the skeleton of a state file: its YAML with a token in place of each value. renderer.ts explains why.
import { randomBytes } from 'node:crypto';
import { formatBytes, LIMITS } from '../../input/limits.js';
import type { Origin } from '../../input/problem.js';
import type { Value } from '../../input/value.js';
import { estimatedSize } from './values.js';
import { refuseAt, type Writer } from './run.js';
import type { Text } from './syntax.js';

/**
 * The output of a state file, in order: each piece of literal text, and the origin of each `{{...}}` value. It
 * does not contain the values, so it is equal for hosts that take the same branches.
 */
export type Segments = readonly (Text | Origin)[];

/** The position of one `{{...}}` value, which is filled in after the YAML is parsed. */
export interface Slot {
  readonly at: Origin;
  /**
   * A backslash that was written just before the tag, or ''. It is kept out of the YAML, where it would start an
   * escape inside double quotes.
   */
  readonly prefix: string;
}

/** A state file's YAML after its blocks have run, with a placeholder token in place of every value. */
interface Skeleton {
  readonly text: string;
  /** For each line of `text`, the line of the template that produced it. */
  readonly sourceLines: readonly number[];
  readonly slots: readonly Slot[];
}

/** Random, so that no user's file contains it. Values are never searched for tokens. */
export const TOKEN_START = `_${randomBytes(5).toString('hex')}_`;
/** Matches a token, and captures the index of its slot. */
export const TOKEN = new RegExp(`${TOKEN_START}(\\d+)_`, 'g');

const tokenLength = (index: number): number => TOKEN_START.length + String(index).length + 1;

/** Records the segments and values of a state file. It builds no text, because most hosts reuse a cached skeleton. */
export class SegmentRecorder implements Writer {
  readonly segments: (Text | Origin)[] = [];
  /** Indexed by slot. */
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

  // An output line is attributed to the template line that wrote its first visible character.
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
