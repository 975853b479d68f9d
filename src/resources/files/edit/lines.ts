import { z } from 'zod';
import { withLf } from './line-ends.js';

/** Replaces `remove` lines, starting at index `at`, with the lines of `insert`. */
export interface Splice {
  readonly at: number;
  readonly remove?: number;
  readonly insert?: readonly string[];
}

/** Splits text into lines without their line ends. Both `x` and `x\n` are one line. */
export function linesOf(text: string): string[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** Splits a step's argument into lines, whether it was written with LF or CRLF. */
export const linesIn = (argument: string): string[] => linesOf(withLf(argument));

export const indentOf = (line = ''): string => /^[ \t]*/.exec(line)?.[0] ?? '';

export const indexesOf = <Item>(
  items: readonly Item[],
  test: (item: Item, index: number) => unknown,
): number[] => items.flatMap((item, index) => (test(item, index) ? [index] : []));

export const linesMatchAt = (lines: readonly string[], wanted: readonly string[], at: number): boolean =>
  wanted.every((line, offset) => lines[at + offset] === line);

/** Whether `wanted` occurs anywhere in `lines`, as consecutive whole lines. */
export const containsLines = (lines: readonly string[], wanted: readonly string[]): boolean =>
  wanted.length === 0 || lines.some((_, at) => linesMatchAt(lines, wanted, at));

/**
 * Applies splices, which must not overlap, to `text`. A missing final newline stays missing, unless lines are
 * added after the last line or it is removed.
 */
export function spliced(text: string, splices: readonly Splice[]): string {
  const lines = linesOf(text);
  const pieces: (readonly string[])[] = [];
  let from = 0;
  let open = !text.endsWith('\n');
  for (const { at, remove = 0, insert = [] } of splices.toSorted((one, other) => one.at - other.at)) {
    pieces.push(lines.slice(from, at), insert);
    from = at + remove;
    if (from === lines.length && insert.length > 0 !== remove > 0) open = false;
  }
  const result = [...pieces, lines.slice(from)].flat();
  return result.join('\n') + (result.length === 0 || (open && result.at(-1) !== '') ? '' : '\n');
}

/** The schema of an argument that is a single line of text. */
export const lineAsTyped = z.string().regex(/^[^\r\n\0]*$/, 'must be one line');
