import { HostError } from '../../../platform/api/probe.js';
import { indexesOf, linesOf, spliced } from './lines.js';

/** The lines that `file.blockreplace` keeps between a start marker and an end marker. */
export interface Block {
  readonly start: string;
  readonly end: string;
  readonly content: readonly string[];
  /** Returns the index of the line before which a new block goes. Without it, a missing block is an error. */
  readonly place?: (text: string) => number | Promise<number>;
}

const LONGEST_QUOTE = 120;

const linesThatAre = (marker: string, lines: readonly string[]): number[] =>
  indexesOf(lines, (line) => line.trim() === marker.trim());

/** Returns a hint for an error message if some line contains `marker` as a part, or else empty text. */
function nearMiss(marker: string, lines: readonly string[], from = 0): string {
  const index = lines.findIndex((line, at) => at >= from && line.includes(marker.trim()));
  if (index < 0) return '';
  return ` It is only a part of line ${index + 1}, and a marker must be a whole line: ${lines[index]?.trim().slice(0, LONGEST_QUOTE) ?? ''}`;
}

/**
 * The indexes of a block's two markers, or undefined if it has no start. A marker matches a whole line, ignoring white
 * space around it. Several blocks may use the same end marker.
 */
function findBlock(lines: readonly string[], start: string, end: string): [number, number] | undefined {
  const [first, ...later] = linesThatAre(start, lines);
  if (first === undefined) return undefined;
  const last = linesThatAre(end, lines).find((index) => index > first);
  const second = later.find((index) => index !== last);
  if (second !== undefined)
    throw new HostError(
      `the block starts twice, at line ${first + 1} and at line ${second + 1}. Remove one by hand.`,
    );
  if (last === undefined)
    throw new HostError(
      `the block that starts at line ${first + 1} has no end marker "${end}".${nearMiss(end, lines, first + 1)}`,
    );
  return [first, last];
}

/** Returns `text` with the block's content between its markers. */
export async function withBlock(text: string, { start, end, content, place }: Block): Promise<string> {
  if ([start, end].some((marker) => linesThatAre(marker, content).length > 0))
    throw new HostError("the block's content holds one of its markers. Choose other markers.");
  const lines = linesOf(text);
  const found = findBlock(lines, start, end);
  if (!found) {
    if (place) return spliced(text, [{ at: await place(text), insert: [start, ...content, end] }]);
    const advice = nearMiss(start, lines) || ' To add the block, set "append_if_not_found: true".';
    throw new HostError(`the marker "${start}" is not found.${advice}`);
  }
  const [first, last] = found;
  return spliced(text, [{ at: first + 1, remove: last - first - 1, insert: content }]);
}

/** Returns `text` without the block and its markers. */
export function withoutBlock(text: string, start: string, end: string): string {
  const found = findBlock(linesOf(text), start, end);
  return found ? spliced(text, [{ at: found[0], remove: found[1] - found[0] + 1, insert: [] }]) : text;
}

/** The lines between the markers. Empty if there is no block. */
export function blockIn(text: string, start: string, end: string): string {
  const lines = linesOf(text);
  const found = findBlock(lines, start, end);
  return found ? lines.slice(found[0] + 1, found[1]).join('\n') : '';
}
