import { z } from 'zod';
import type { Content } from '../../../platform/api/content.js';
import { formatMode, type FileEntry } from '../../../platform/api/files.js';
import type { Host } from '../../../platform/api/host.js';
import type { UndoEntry, ExpectedState } from '../../../platform/session/state-folder.js';
import type { Operation } from '../../../platform/api/operation.js';
import { defineState } from '../../../resources/api/state.js';
import { ownsNothing } from '../../../resources/api/things.js';
import {
  cannot,
  change,
  failed,
  failureOf,
  right,
  succeeded,
  unchanged,
} from '../../../resources/api/verdict.js';
import type { Change, Changes, Verdict } from '../../../resources/api/verdict.js';

export interface Restoration {
  readonly path: string;
  /** All that the job did to the path, in order. */
  readonly history: readonly UndoEntry[];
  /** What the job moved to the path, if anything. */
  readonly origin: UndoEntry | undefined;
  readonly force: boolean;
}

type Before = NonNullable<UndoEntry['before']>;
type Found = { readonly path: string; readonly entry: FileEntry | null; readonly sha256: string | null };

/** Puts one path back as it was before a job. It is not in the registry, so no state file can use it. */
export const restore = defineState({
  name: 'file.restored',
  summary: 'A path is as it was before a job changed it.',
  platforms: ['posix', 'windows'],
  effects: 'files',
  owns: ownsNothing,
  schema: z.strictObject({ name: z.string() }),
  async check({ path, history, origin, force }: Restoration, host): Promise<Verdict> {
    const before = history[0]?.before ?? null;
    const replaced = history.find(({ after }) => after.type !== 'same' && after.type !== 'directory');
    const copy = before ? replaced?.copy : undefined;
    const [now, old, moved] = await Promise.all([
      look(host, path),
      copy === undefined ? undefined : look(host, copy),
      origin?.copy === undefined ? undefined : look(host, origin.copy),
    ]);
    // A directory's backup is restored by moving it, so a missing backup means that this has been done.
    const wasMovedBack =
      before?.type === 'directory' && old?.entry === null && now.entry?.type === 'directory';
    const hasOldContent = !replaced || wasMovedBack || (old !== undefined && isSameContent(now, old));
    if (
      before
        ? now.entry?.type === before.type && hasOldContent && hasAttributes(now.entry, before)
        : !now.entry
    )
      return right('it is as it was before the job');
    if (origin && !moved?.entry && now.entry && now.entry.type !== 'directory')
      return cannot(
        `It was moved here from ${origin.after.path}, and the host has no other copy. Move it back.`,
      );
    if (!force && !expectedStatesOf(history).some((expected) => matches(now, expected, moved)))
      return cannot('It has changed since the job, and was left alone. --force puts it back all the same.');

    if (!before) return removal(path, now);
    if (hasOldContent && now.entry?.type === before.type) return attributeChange(path, now.entry, before);
    if (copy === undefined || !old?.entry)
      return cannot(
        'The host has no copy of what was there: it was too large to keep, or the disk was full.',
      );
    return replacement(path, now, { ...old, before });
  },
});

async function look(host: Host, path: string): Promise<Found> {
  const { entry, path: real } = await host.locate(path, { follow: false });
  return { path: real, entry, sha256: entry?.type === 'file' ? (await host.hash(path)).sha256 : null };
}

const isSameContent = (one: Found, other: Found): boolean =>
  one.entry?.type !== 'directory' && one.sha256 === other.sha256 && one.entry?.target === other.entry?.target;

const hasAttributes = (entry: FileEntry, wanted: Partial<Pick<FileEntry, 'mode' | 'uid' | 'gid'>>): boolean =>
  (['mode', 'uid', 'gid'] as const).every((key) => (wanted[key] ?? entry[key]) === entry[key]);

/** What should be at the path after each of the job's operations. Any may be the current state, since the next may have failed. */
function expectedStatesOf(history: readonly UndoEntry[]): ExpectedState[] {
  const states: ExpectedState[] = [];
  for (const { after } of history) {
    const earlier = states.at(-1);
    const { mode = earlier?.mode, uid = earlier?.uid, gid = earlier?.gid } = after;
    states.push(after.type === 'same' && earlier ? { ...earlier, mode, uid, gid } : after);
  }
  return states;
}

function matches(now: Found, expected: ExpectedState, moved: Found | undefined): boolean {
  const { entry, sha256 } = now;
  if (!entry || expected.type === 'absent') return !entry && expected.type === 'absent';
  // A directory is only ever removed if it is empty.
  if (expected.type === 'moved') return entry.type === 'directory' || (!!moved && isSameContent(now, moved));
  const isSame =
    entry.type === expected.type && sha256 === (expected.sha256 ?? null) && entry.target === expected.target;
  return (expected.type === 'same' || isSame) && hasAttributes(entry, expected);
}

function removal(path: string, { entry }: Found): Change {
  const onlyIfEmpty = entry?.type === 'directory';
  const changes = { removed: path };
  return change({
    todo: `remove it${onlyIfEmpty ? ', if it is empty' : ''}`,
    done: 'removed it',
    changes,
    operations: [{ kind: 'remove', path, onlyIfEmpty }],
    after(_, results) {
      const trouble = failureOf(results);
      if (trouble === undefined) return Promise.resolve(succeeded('removed it', changes));
      return Promise.resolve(
        onlyIfEmpty ? unchanged(`the job made it, but it stays: ${trouble}`) : failed(trouble),
      );
    },
  });
}

function attributeChanges(entry: FileEntry | null, before: Before): Changes {
  const changes: Record<string, Changes[string]> = {};
  if (entry && entry.mode !== before.mode)
    changes['mode'] = { old: formatMode(entry.mode), new: formatMode(before.mode) };
  for (const key of ['uid', 'gid'] as const)
    if (entry && entry[key] !== before[key]) changes[key] = { old: entry[key], new: before[key] };
  return changes;
}

function attributeChange(path: string, entry: FileEntry, before: Before): Change {
  const changes = attributeChanges(entry, before);
  const { mode, uid, gid } = before;
  const what = Object.keys(changes).join(' and ');
  const operations = [
    { kind: 'set-attributes', path, uid, gid, ...(entry.type !== 'symlink' && { mode }) } as const,
  ];
  return change({ todo: `put back its ${what}`, done: `put back its ${what}`, changes, operations });
}

function replacement(path: string, now: Found, old: Found & { before: Before }): Change {
  const { type, mode, uid, gid } = old.before;
  const inTheWay = now.entry && (now.entry.type !== type || type === 'directory');
  const operations: Operation[] = inTheWay
    ? [{ kind: 'remove', path, onlyIfEmpty: now.entry.type === 'directory' }]
    : [];
  if (type === 'file') {
    const kept = inTheWay ? null : now.entry;
    const content = onHost(old.path, old.entry?.size ?? 0, old.sha256 ?? '');
    const basedOn = kept ? now.sha256 : null;
    operations.push({
      kind: 'write',
      path,
      content,
      mode,
      uid,
      gid,
      basedOn,
      inPlace: (kept?.links ?? 1) > 1,
    });
  } else if (type === 'symlink') {
    operations.push({ kind: 'symlink', path, target: old.entry?.target ?? '', uid, gid });
  } else {
    operations.push(
      { kind: 'rename', path: old.path, to: path },
      { kind: 'set-attributes', path, mode, uid, gid },
    );
  }
  const describe = (entry: FileEntry | null): string | null =>
    entry && (entry.type === 'file' ? `${entry.size} bytes` : (entry.target ?? entry.type));
  // No diff: the old content may hold a secret that this run knows nothing of.
  const changes = {
    contents: { old: describe(now.entry), new: describe(old.entry) },
    ...attributeChanges(now.entry, old.before),
  };
  return change({ todo: 'put it back', done: 'put it back', changes, operations });
}

function onHost(hostPath: string, size: number, sha256: string): Content {
  const refuse = (): never => {
    throw new Error(`${hostPath} stays on the host.`);
  };
  return { hostPath, size, sha256: () => Promise.resolve(sha256), bytes: refuse, chunks: refuse };
}
