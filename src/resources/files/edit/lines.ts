import { z } from 'zod';
import { withLf } from './line-ends.js';

/** Puts `insert` in the place of `remove` lines, from the line with the index `at`. */
export interface Splice {
  readonly at: number;
  readonly remove?: number;
  readonly insert?: readonly string[];
}

/** Without their ends. `x` and `x\n` are both one line. */
export function linesOf(text: string): string[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** The lines of an argument, whichever ends it was written with. */
export const linesIn = (argument: string): string[] => linesOf(withLf(argument));

export const indentOf = (line = ''): string => /^[ \t]*/.exec(line)?.[0] ?? '';

export const indexesOf = <Item>(
  items: readonly Item[],
  test: (item: Item, index: number) => unknown,
): number[] => items.flatMap((item, index) => (test(item, index) ? [index] : []));

export const linesMatchAt = (lines: readonly string[], wanted: readonly string[], at: number): boolean =>
  wanted.every((line, offset) => lines[at + offset] === line);

/** Whether `wanted` stands anywhere, as whole lines in a row. */
export const containsLines = (lines: readonly string[], wanted: readonly string[]): boolean =>
  wanted.length === 0 || lines.some((_, at) => linesMatchAt(lines, wanted, at));

/** Splices must not overlap. A last line without a newline stays so, unless something comes after it. */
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

export const lineAsTyped = z.string().regex(/^[^\r\n\0]*$/, 'must be one line');
