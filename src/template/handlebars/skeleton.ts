import { randomBytes } from 'node:crypto';
import { formatBytes, LIMITS } from '../../source/limits.js';
import type { Origin } from '../../source/problem.js';
import type { Value } from '../../source/value.js';
import { weightOf } from './meaning.js';
import { refuseAt, type Writer } from './run.js';

/** A value that waits outside the YAML until that is parsed. */
export interface Slot {
  readonly value: Value;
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

export function skeletonWriter(locate: (line: number) => Origin): Writer & { finish(): Skeleton } {
  const pieces: string[] = [];
  const sourceLines = [1];
  const slots: Slot[] = [];
  let lineIsBlank = true;
  let length = 0;
  let weight = 0;

  // A line belongs to whatever wrote its first visible character.
  const write = (text: string, line: number): void => {
    length += text.length;
    if (length > LIMITS.fileBytes) {
      const limit = formatBytes(LIMITS.fileBytes);
      refuseAt(locate(line), `this file renders to more than ${limit}, which is the limit. Split it.`);
    }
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

  return {
    text: ({ text, line }) => {
      write(text, line);
    },
    value: (value, at) => {
      weight += weightOf(value);
      if (weight > LIMITS.templateOutputBytes) {
        refuseAt(
          at,
          `the values in this file come to more than ${formatBytes(LIMITS.templateOutputBytes)}, which is the limit.`,
        );
      }
      const prefix = takeBackslash();
      write(`${TOKEN_START}${slots.length}_`, at.line);
      slots.push({ value, at, prefix });
    },
    finish: () => ({ text: pieces.join(''), sourceLines, slots }),
  };
}
