import type { FileEntry } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import type { Attributes, FileOperation } from '../../../platform/api/operation.js';
import { formatCount } from '../../../input/limits.js';
import { change, right, type Changes, type Verdict } from '../../api/verdict.js';
import { attributeChanges, differing, type DesiredAttributes } from '../write/attributes.js';

const VERBS = ['create', 'update', 'remove'] as const;

/** The change that one file, directory or symlink of a tree needs. */
export interface EntryChange {
  readonly verb: (typeof VERBS)[number];
  readonly operations: readonly FileOperation[];
  /** Run after the `operations` of all entries, deepest entry first. */
  readonly finally?: readonly FileOperation[];
  readonly changes: Changes;
  readonly diff?: string;
}

/** Adds the path to each key of `changes`: `mode` becomes `mode of PATH`. */
export const changesOf = (path: string, changes: Changes): Changes =>
  Object.fromEntries(Object.entries(changes).map(([what, move]) => [`${what} of ${path}`, move]));

/** Returns the change to an entry's mode and owner, or undefined if they are already right. */
export async function attributeEntryChange(
  host: Host,
  path: string,
  entry: FileEntry,
  wanted: DesiredAttributes,
  given: Attributes,
): Promise<EntryChange | undefined> {
  const attributes = entry.type === 'symlink' ? { ...given, mode: undefined } : given;
  const changes = await attributeChanges(host, entry, wanted, attributes);
  if (Object.keys(changes).length === 0) return undefined;
  return {
    verb: 'update',
    operations: [{ kind: 'set-attributes', path, ...differing(entry, attributes), basedOn: entry.type }],
    changes: changesOf(path, changes),
  };
}

/** Combines the changes to a tree's entries into one verdict. `because` is the comment if there are none. */
export function treeVerdict(candidates: readonly (EntryChange | undefined)[], because: string): Verdict {
  const needed = candidates.filter((each) => each !== undefined);
  if (needed.length === 0) return right(because);
  const counts = VERBS.map((verb) => ({
    verb,
    count: needed.filter((each) => each.verb === verb).length,
  })).filter(({ count }) => count > 0);
  const phrase = (ending: string): string =>
    counts
      .map(
        ({ verb, count }, index) =>
          `${verb}${ending} ${formatCount(count)}${index > 0 ? '' : count === 1 ? ' entry' : ' entries'}`,
      )
      .join(', ');
  const diff = needed.map((each) => each.diff ?? '').join('');
  return change({
    todo: phrase(''),
    done: phrase('d'),
    changes: {
      ...Object.fromEntries(needed.flatMap(({ changes }) => Object.entries(changes))),
      ...(diff && { diff }),
    },
    operations: [
      ...needed.flatMap(({ operations }) => operations),
      ...needed.flatMap((each) => each.finally ?? []).reverse(),
    ],
  });
}
