import type { Host } from '../../../platform/api/host.js';
import { editFile, linesOf, type EditOptions } from './index.js';
import type { Change, Right, Verdict } from '../../api/verdict.js';

/** The new lines of a file with one record a line, such as /etc/hosts, and how to report the change. */
export interface LineEdit extends Pick<Change, 'todo' | 'done' | 'changes'> {
  readonly lines: readonly string[];
}

export const textOf = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('');

/** Implements `check` for a step that edits such a file. It reports the change in the words of `edit`. */
export async function editLines(
  host: Host,
  options: EditOptions,
  edit: (lines: readonly string[]) => LineEdit | Right,
): Promise<Verdict> {
  const made: LineEdit[] = [];
  const verdict = await editFile(host, options, (text) => {
    const edited = edit(linesOf(text));
    if ('kind' in edited) return edited;
    made.push(edited);
    return textOf(edited.lines);
  });
  const [first] = made;
  if (verdict.kind !== 'change' || !first) return verdict;
  const { diff } = verdict.changes;
  const changes = { ...first.changes, ...(diff !== undefined && { diff }) };
  return { ...verdict, todo: first.todo, done: first.done, changes };
}

/**
 * Replaces the first line that `isOld` accepts with `line`, and drops the others. If none does, appends it.
 */
export function withOnly(lines: readonly string[], isOld: (line: string) => boolean, line: string): string[] {
  const at = lines.findIndex(isOld);
  return lines.filter((each) => !isOld(each)).toSpliced(at < 0 ? lines.length : at, 0, line);
}

/**
 * Combines the verdicts on a step's parts. Any `cannot` wins. Otherwise the changes run in the given order.
 */
export function combineVerdicts(because: string, ...verdicts: readonly (Verdict | undefined)[]): Verdict {
  const refusal = verdicts.find((verdict) => verdict?.kind === 'cannot');
  const parts = verdicts.filter((verdict) => verdict?.kind === 'change');
  if (refusal || parts.length === 0) return refusal ?? { kind: 'right', because };
  return {
    kind: 'change',
    todo: parts.map(({ todo }) => todo).join(' and '),
    done: parts.map(({ done }) => done).join(' and '),
    changes: Object.fromEntries(parts.flatMap(({ changes }) => Object.entries(changes))),
    operations: parts.flatMap(({ operations }) => operations),
  };
}
