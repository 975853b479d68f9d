import type { Host } from '../../../platform/api/host.js';
import { editFile, linesOf, type EditOptions } from './index.js';
import type { Change, Right, Verdict } from '../../api/verdict.js';

/** New lines for a table such as /etc/hosts, with what that means in the table's own terms. */
export interface LineEdit extends Pick<Change, 'todo' | 'done' | 'changes'> {
  readonly lines: readonly string[];
}

export const textOf = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('');

/** The whole `check` of a step that edits a table. */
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

/** Puts `line` in the place of the first that `isOld`, or at the end, and drops the other old ones. */
export function withOnly(lines: readonly string[], isOld: (line: string) => boolean, line: string): string[] {
  const at = lines.findIndex(isOld);
  return lines.filter((each) => !isOld(each)).toSpliced(at < 0 ? lines.length : at, 0, line);
}

/** One verdict for the parts of a step, which are carried out in this order. */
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
