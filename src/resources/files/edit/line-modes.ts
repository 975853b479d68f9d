import { HostError } from '../../../platform/api/probe.js';
import { holds, indentOf, indexesOf, standsAt, type Splice } from './lines.js';

/** A file's lines and the wanted ones, with the indexes that each of the step's patterns matches. */
export interface Scene {
  readonly lines: readonly string[];
  readonly content: readonly string[];
  readonly indent: boolean;
  readonly location?: 'start' | 'end';
  readonly match?: readonly number[];
  readonly before?: readonly number[];
  readonly after?: readonly number[];
}

const trimmed = (lines: readonly string[]): string[] => lines.map((line) => line.trim());

/** Where each copy of the content begins, whatever its indent. */
function copiesIn({ lines, content }: Scene): number[] {
  const [have, wanted] = [trimmed(lines), trimmed(content)];
  let free = 0;
  return indexesOf(
    have,
    (_, at) => wanted.length > 0 && at >= free && standsAt(have, wanted, at) && (free = at + wanted.length),
  );
}

const linesOfCopies = (scene: Scene): Set<number> =>
  new Set(copiesIn(scene).flatMap((at) => scene.content.map((_, offset) => at + offset)));

function indentedLike({ lines, content, indent }: Scene, model: number): readonly string[] {
  const own = indentOf(content[0]);
  if (!indent) return content;
  return content.map(
    (line) => line && indentOf(lines[model]) + (line.startsWith(own) ? line.slice(own.length) : line),
  );
}

function replace(scene: Scene): Splice[] {
  const { match = [], content } = scene;
  const copies = content.length > 1 ? linesOfCopies(scene) : new Set();
  return match
    .filter((at) => !copies.has(at))
    .map((at) => ({ at, remove: 1, insert: indentedLike(scene, at) }));
}

const remove = (scene: Scene): Splice[] =>
  [...(scene.match ?? linesOfCopies(scene))].map((at) => ({ at, remove: 1 }));

/** The content may match its own anchor's pattern, and is still no anchor. */
function anchors(scene: Scene, side: 'before' | 'after', onlyOne: boolean): number[] {
  const copies = linesOfCopies(scene);
  const found = (scene[side] ?? []).filter((at) => !copies.has(at));
  if (found.length === 0) throw new HostError(`no line matches "${side}".`);
  if (onlyOne && found.length > 1) {
    const numbers = found.slice(0, 5).map((at) => at + 1);
    throw new HostError(
      `"${side}" must match one line, but matches lines ${numbers.join(', ')}. Make it narrower.`,
    );
  }
  return found;
}

/** Other steps may have put their lines in between, so the content counts anywhere in the anchor's paragraph. */
function beside(scene: Scene, side: 'before' | 'after', onlyOne: boolean): Splice[] {
  const { lines, content } = scene;
  const [all, copies] = [anchors(scene, side, onlyOne), linesOfCopies(scene)];
  const step = side === 'after' ? 1 : -1;
  const borders = new Set(all);
  const hasCopy = (anchor: number): boolean => {
    let at = anchor + step;
    while (!copies.has(at) && !borders.has(at) && !/^\s*(?:$|\[)/.test(lines[at] ?? '')) at += step;
    return copies.has(at) || content.length === 0;
  };
  return all
    .filter((at) => !hasCopy(at))
    .map((at) => ({ at: at + Math.max(step, 0), insert: indentedLike(scene, at) }));
}

function between(scene: Scene, exact: boolean): Splice[] {
  const [[first = 0], [last = 0]] = [anchors(scene, 'after', true), anchors(scene, 'before', true)];
  if (last <= first)
    throw new HostError(
      `"before" matches line ${last + 1}, which is not below "after" at line ${first + 1}.`,
    );
  const inside = scene.lines.slice(first + 1, last);
  if (holds(trimmed(inside), trimmed(scene.content))) return [];
  if (!exact) return [{ at: last, insert: indentedLike(scene, last) }];
  if (inside.length <= 1)
    return [{ at: first + 1, remove: inside.length, insert: indentedLike(scene, first + inside.length) }];
  throw new HostError(
    `there is more than one line between lines ${first + 1} and ${last + 1}. Use "mode: insert" to add to them.`,
  );
}

function insert(scene: Scene, exact = false): Splice[] {
  const { before, after, location, lines, content } = scene;
  if (before && after) return between(scene, exact);
  if (before ?? after) return beside(scene, before ? 'before' : 'after', exact);
  return copiesIn(scene).length > 0 ? [] : [{ at: location === 'start' ? 0 : lines.length, insert: content }];
}

function ensure(scene: Scene): Splice[] {
  const [from, to] = [scene.after?.[0] ?? -1, scene.before?.at(-1) ?? Infinity];
  const match = scene.match?.filter((at) => at > from && at < to) ?? [];
  return match.length > 0 ? replace({ ...scene, match }) : insert(scene, true);
}

/** What each `mode` of file.line does. */
export const LINE_MODES = { ensure, replace, delete: remove, insert };
