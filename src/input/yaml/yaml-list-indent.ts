import type { Origin } from '../problem.js';
import type { Mistake } from './yaml-mistakes.js';

interface Line {
  readonly line: number;
  readonly indent: number;
  readonly isItem: boolean;
}

/**
 * If the list item on `line` is one space out of line with a neighbour, reports whichever of them is wrong.
 */
export function findMisalignedItem(
  lines: readonly string[],
  line: number,
  locate: (line: number) => Origin,
): Mistake | undefined {
  const item = shapeOf(lines, line);
  if (!item?.isItem) return undefined;
  const above = neighbour(lines, item, -1);
  if (!above || Math.abs(above.indent - item.indent) !== 1) return undefined;
  if (!above.isItem) {
    if (above.indent < item.indent) return undefined;
    const key = locate(above.line).line;
    return { line, message: `this list item is indented one space too little for its key on line ${key}.` };
  }

  const [off, right] = isFirstItemOff(lines, above, item) ? [above, item] : [item, above];
  const amount = off.indent > right.indent ? 'too much' : 'too little';
  const advice = `Line its "-" up with the one on line ${locate(right.line).line}.`;
  return { line: off.line, message: `this list item is indented one space ${amount}. ${advice}` };
}

/**
 * Whether `first` is the misaligned one of two items. A third item decides, or else an odd indent is wrong.
 */
function isFirstItemOff(lines: readonly string[], first: Line, second: Line): boolean {
  const before = neighbour(lines, first, -1);
  if (before?.isItem && before.indent === first.indent) return false;
  const third = neighbour(lines, second, 1);
  if (third?.isItem && [first.indent, second.indent].includes(third.indent))
    return third.indent === second.indent;
  return first.indent % 2 === 1;
}

/** Returns the nearest line above or below that is not nested inside this item or a sibling. */
function neighbour(lines: readonly string[], from: Line, step: 1 | -1): Line | undefined {
  let inner: Line | undefined;
  for (let line = from.line + step; line >= 1 && line <= lines.length; line += step) {
    const other = shapeOf(lines, line);
    if (!other || other.indent > from.indent + 1) continue;
    // A line indented one space more may be the content of an item that is indented one space less.
    if (step === -1 && other.indent > from.indent && !inner?.isItem) inner = other;
    if (other.indent > from.indent && step === -1) continue;
    return inner && (inner.isItem || !other.isItem) ? inner : other;
  }
  return inner;
}

function shapeOf(lines: readonly string[], line: number): Line | undefined {
  const text = lines[line - 1] ?? '';
  const indent = text.search(/\S/);
  if (indent < 0 || text[indent] === '#') return undefined;
  return { line, indent, isItem: /^-(?:\s|$)/.test(text.slice(indent, indent + 2)) };
}
