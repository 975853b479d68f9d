import { diffArrays } from 'diff';
import { z } from 'zod';
import type { Newline } from '../../../platform/api/files.js';

/** Limits the diff that pairs old lines with new ones in a file that mixes LF and CRLF. */
const MOST_EDITED_LINES = 1000;

export const newlineArgument = z
  .enum(['lf', 'crlf', '\n', '\r\n'])
  .transform((name): Newline => (name === 'lf' || name === '\n' ? '\n' : '\r\n'))
  .optional();

export const withLf = (text: string): string => text.replaceAll('\r\n', '\n');
export const withNewline = (text: string, newline: Newline): string => text.replace(/\r?\n/g, newline);

/**
 * Restores the line ends of `original` in text that was edited with LF. An existing line keeps its line end.
 * A new line gets the most common one, or `fallback` if `original` has none.
 */
export function restoreLineEnds(edited: string, original: string, fallback: Newline): string {
  const ends: readonly string[] = original.match(/\r?\n/g) ?? [];
  const returns = ends.filter((end) => end !== '\n').length;
  const usual = ends.length === 0 ? fallback : returns * 2 >= ends.length ? '\r\n' : '\n';
  if (returns === 0 || returns === ends.length) return edited.replaceAll('\n', usual);

  const lines = edited.split('\n');
  const origins = originsOf(lines, withLf(original).split('\n'));
  const last = lines.pop() ?? '';
  return lines.map((line, index) => line + (ends[origins[index] ?? -1] ?? usual)).join('') + last;
}

/** Returns, for each of `lines`, the index of the old line that it equals or replaces, if there is one. */
function originsOf(lines: string[], old: string[]): (number | undefined)[] {
  const runs = diffArrays(old, lines, { maxEditLength: MOST_EDITED_LINES });
  if (!runs) return lines.length === old.length ? [...lines.keys()] : originsByText(lines, old);
  let [next, replaced] = [0, 0];
  return runs.flatMap(({ added, removed, count }) => {
    const [from, available] = added ? [next - replaced, replaced] : [next, count];
    if (!added) next += count;
    replaced = removed ? count : 0;
    return removed ? [] : Array.from({ length: count }, (_, at) => (at < available ? from + at : undefined));
  });
}

/** Pairs lines by equal text alone, for files that differ too much to diff. */
function originsByText(lines: readonly string[], old: readonly string[]): (number | undefined)[] {
  const places = new Map<string, number[]>();
  for (const [index, line] of [...old.entries()].reverse()) {
    if (!places.get(line)?.push(index)) places.set(line, [index]);
  }
  return lines.map((line) => places.get(line)?.pop());
}
