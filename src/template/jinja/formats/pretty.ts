// Python's `pprint.pformat`.
import {
  checkNesting,
  compare,
  PyError,
  typeName,
  joinChecked,
  PyDict,
  PyTuple,
  repr,
  type PyValue,
} from '../../../python/index.js';
import { textLength } from '../python/sequences.js';
import { splitLines } from '../python/white-space.js';

const WIDTH = 80;

export function prettyPrint(value: PyValue): string {
  // Called only to throw if the printed value would exceed the output limit, before the value is copied.
  repr(value);
  return layOut(withSortedKeys(value, 0), 0, 0);
}

function withSortedKeys(value: PyValue, depth: number): PyValue {
  checkNesting(depth);
  const inner = (item: PyValue): PyValue => withSortedKeys(item, depth + 1);
  if (value instanceof PyDict)
    return new PyDict(
      value
        .entries()
        .sort(([a], [b]) => compareKeys(a, b))
        .map(([key, item]) => [key, inner(item)]),
    );
  if (value instanceof PyTuple) return new PyTuple(value.items.map(inner));
  return Array.isArray(value) ? value.map(inner) : value;
}

/** Keys that Python cannot compare, such as a text and a number, are ordered by their type names. */
function compareKeys(a: PyValue, b: PyValue): number {
  try {
    return compare(a, b);
  } catch (error) {
    if (error instanceof PyError) return compare(typeName(a), typeName(b));
    throw error;
  }
}

/** `reserved` is the room that closing brackets need after the last line. */
function layOut(value: PyValue, column: number, reserved: number): string {
  const flat = repr(value);
  if (textLength(flat) <= WIDTH - column - reserved) return flat;
  if (typeof value === 'string') return layOutText(value, column, reserved);
  const lines = <T>(items: readonly T[], end: string, show: (item: T, reserved: number) => string): string =>
    joinChecked(items.entries(), `,\n${' '.repeat(column + 1)}`, ([index, item]) =>
      show(item, index === items.length - 1 ? reserved + end.length : 1),
    ) + end;
  const showItem = (item: PyValue, room: number): string => layOut(item, column + 1, room);
  if (Array.isArray(value)) return `[${lines(value, ']', showItem)}`;
  if (value instanceof PyTuple)
    return `(${lines(value.items, value.items.length === 1 ? ',)' : ')', showItem)}`;
  if (!(value instanceof PyDict)) return flat;
  const showEntry = ([key, item]: [PyValue, PyValue], room: number): string =>
    `${repr(key)}: ${layOut(item, column + textLength(repr(key)) + 3, room)}`;
  return `{${lines(value.entries(), '}', showEntry)}`;
}

function layOutText(text: string, column: number, reserved: number): string {
  // `pprint` puts parentheses around a top-level text that it splits over several lines.
  const bracket = column === 0 ? 1 : 0;
  const lines = splitLines(text, true);
  const pieces = lines.flatMap((line, lineIndex) => {
    const fits = (piece: string, endsLine: boolean): boolean =>
      textLength(repr(piece)) <=
      WIDTH - column - bracket - (endsLine && lineIndex === lines.length - 1 ? reserved + bracket : 0);
    if (fits(line, true)) return [line];
    const words = line.match(/\S+\s*|\s+/g) ?? [];
    const filled: string[] = [];
    for (const [index, word] of words.entries()) {
      const joins = filled.length > 0 && fits((filled.at(-1) ?? '') + word, index === words.length - 1);
      filled.push(joins ? (filled.pop() ?? '') + word : word);
    }
    return filled;
  });
  if (pieces.length <= 1) return repr(text);
  const body = pieces.map((piece) => repr(piece)).join(`\n${' '.repeat(column + bracket)}`);
  return bracket ? `(${body})` : body;
}
