import { HostError } from '../../../platform/api/probe.js';
import { containsLines, indentOf, indexesOf, linesMatchAt, type Splice } from './lines.js';

/** A file's lines, the step's `content`, and the indexes of the lines that each of its patterns matches. */
interface LineEditInput {
  readonly lines: readonly string[];
  readonly content: readonly string[];
  readonly indent: boolean;
  readonly location?: 'start' | 'end';
  readonly match?: readonly number[];
  readonly before?: readonly number[];
  readonly after?: readonly number[];
}

const trimmed = (lines: readonly string[]): string[] => lines.map((line) => line.trim());

/** Returns the index at which each copy of the content starts in the file, ignoring indentation. */
function copiesIn({ lines, content }: LineEditInput): number[] {
  const [have, wanted] = [trimmed(lines), trimmed(content)];
  let free = 0;
  return indexesOf(
    have,
    (_, at) =>
      wanted.length > 0 && at >= free && linesMatchAt(have, wanted, at) && (free = at + wanted.length),
  );
}

const linesOfCopies = (input: LineEditInput): Set<number> =>
  new Set(copiesIn(input).flatMap((at) => input.content.map((_, offset) => at + offset)));

function indentedLike({ lines, content, indent }: LineEditInput, model: number): readonly string[] {
  const own = indentOf(content[0]);
  if (!indent) return content;
  return content.map(
    (line) => line && indentOf(lines[model]) + (line.startsWith(own) ? line.slice(own.length) : line),
  );
}

function replace(input: LineEditInput): Splice[] {
  const { match = [], content } = input;
  const copies = content.length > 1 ? linesOfCopies(input) : new Set();
  return match
    .filter((at) => !copies.has(at))
    .map((at) => ({ at, remove: 1, insert: indentedLike(input, at) }));
}

const remove = (input: LineEditInput): Splice[] =>
  [...(input.match ?? linesOfCopies(input))].map((at) => ({ at, remove: 1 }));

/**
 * Returns the anchors: the lines that `before` or `after` matches. Copies of the content do not count, as the
 * content may match that pattern too.
 */
function anchors(input: LineEditInput, side: 'before' | 'after', onlyOne: boolean): number[] {
  const copies = linesOfCopies(input);
  const found = (input[side] ?? []).filter((at) => !copies.has(at));
  if (found.length === 0) throw new HostError(`no line matches "${side}".`);
  if (onlyOne && found.length > 1) {
    const numbers = found.slice(0, 5).map((at) => at + 1);
    throw new HostError(
      `"${side}" must match one line, but matches lines ${numbers.join(', ')}. Make it narrower.`,
    );
  }
  return found;
}

/**
 * Inserts the content next to each anchor, unless it is already on that side in the anchor's paragraph. It
 * need not be adjacent, because other steps may have inserted their lines in between.
 */
function beside(input: LineEditInput, side: 'before' | 'after', onlyOne: boolean): Splice[] {
  const { lines, content } = input;
  const [all, copies] = [anchors(input, side, onlyOne), linesOfCopies(input)];
  const step = side === 'after' ? 1 : -1;
  const borders = new Set(all);
  const hasCopy = (anchor: number): boolean => {
    let at = anchor + step;
    while (!copies.has(at) && !borders.has(at) && !/^\s*(?:$|\[)/.test(lines[at] ?? '')) at += step;
    return copies.has(at) || content.length === 0;
  };
  return all
    .filter((at) => !hasCopy(at))
    .map((at) => ({ at: at + Math.max(step, 0), insert: indentedLike(input, at) }));
}

function between(input: LineEditInput, exact: boolean): Splice[] {
  const [[first = 0], [last = 0]] = [anchors(input, 'after', true), anchors(input, 'before', true)];
  if (last <= first)
    throw new HostError(
      `"before" matches line ${last + 1}, which is not below "after" at line ${first + 1}.`,
    );
  const inside = input.lines.slice(first + 1, last);
  if (containsLines(trimmed(inside), trimmed(input.content))) return [];
  if (!exact) return [{ at: last, insert: indentedLike(input, last) }];
  if (inside.length <= 1)
    return [{ at: first + 1, remove: inside.length, insert: indentedLike(input, first + inside.length) }];
  throw new HostError(
    `there is more than one line between lines ${first + 1} and ${last + 1}. Use "mode: insert" to add to them.`,
  );
}

function insert(input: LineEditInput, exact = false): Splice[] {
  const { before, after, location, lines, content } = input;
  if (before && after) return between(input, exact);
  if (before ?? after) return beside(input, before ? 'before' : 'after', exact);
  return copiesIn(input).length > 0 ? [] : [{ at: location === 'start' ? 0 : lines.length, insert: content }];
}

function ensure(input: LineEditInput): Splice[] {
  const [from, to] = [input.after?.[0] ?? -1, input.before?.at(-1) ?? Infinity];
  const match = input.match?.filter((at) => at > from && at < to) ?? [];
  return match.length > 0 ? replace({ ...input, match }) : insert(input, true);
}

/** What each `mode` of file.line does. */
export const LINE_MODES = { ensure, replace, delete: remove, insert };
