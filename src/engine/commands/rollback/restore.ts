import { z } from 'zod';
import type { Host } from '../../../platform/api/host.js';
import type { UndoEntry } from '../../../platform/session/state-folder.js';
import { defineState } from '../../../resources/api/state.js';
import { ownsNothing } from '../../../resources/api/things.js';
import { cannot, right, type Verdict } from '../../../resources/api/verdict.js';
import { hasAttributes, isAsTheJobLeftIt, isSameContent, look, verifiedBackup } from './found.js';
import type { Before, Found } from './found.js';
import { refill } from './refill.js';
import { takesDirectory, type Restoration } from './restorations.js';
import { attributeChange, moveBack, removal, replacement, withMarker } from './restoring-changes.js';

const AS_BEFORE = right('it is as it was before the job');
const CHANGED_SINCE = cannot(
  'It has changed since the job, and was left alone. --force puts it back all the same.',
);

/** Puts one path back as it was before a job. It is not in the registry, so no state file can use it. */
export const restore = defineState({
  name: 'file.restored',
  summary: 'A path is as it was before a job changed it.',
  platforms: ['posix', 'windows'],
  effects: 'files',
  owns: ownsNothing,
  schema: z.strictObject({ name: z.string() }),
  async check(restoration: Restoration, host): Promise<Verdict> {
    const { path, history, markers, formerSymlink, wasMade, refusal } = restoration;
    const [first] = history;
    if (refusal !== undefined || !first) return cannot(refusal ?? '');
    // The state folder may lie behind a symlink, and operations take only resolved paths.
    const own = takesDirectory(first) ? [(await host.locate(first.marker, { follow: false })).path] : [];
    const [above, ...marked] = await Promise.all([
      formerSymlink === undefined ? null : host.entryAt(formerSymlink),
      ...[...markers, ...own].map((marker) => host.entryAt(marker)),
    ]);
    // Once the directory or symlink above it is back, the path names a file that this change never touched.
    if (above?.type === 'symlink' || marked.slice(0, markers.length).some(Boolean)) return AS_BEFORE;
    if (own.length === 0 || !first.before) return checkPath(restoration, host);
    const now = await look(host, path);
    if (marked.at(-1) && (wasMade || now.entry?.type === 'directory'))
      return right('a rollback has put it back');
    const verdict = await checkDirectory(restoration, first, first.before, now, host);
    return verdict.kind === 'change' ? withMarker(verdict, own[0] ?? first.marker) : verdict;
  },
});

/** For a directory that the job removed or moved away. */
async function checkDirectory(
  { path, history, movedTo, force }: Restoration,
  logged: UndoEntry,
  before: Before,
  now: Found,
  host: Host,
): Promise<Verdict> {
  const isDirectory = now.entry?.type === 'directory';
  if (movedTo !== undefined) {
    if ((await host.entryAt(movedTo))?.type === 'directory') {
      if (!now.entry) return moveBack(path, movedTo);
      return cannot(`It was moved to ${movedTo}, and something else is in its place. Move that away first.`);
    }
    if (isDirectory) return AS_BEFORE;
  }
  const backup = await verifiedBackup(host, logged);
  if (typeof backup === 'string') {
    // tssh 0.1.0 logged no hash and left no marker. It restored a directory by moving the backup.
    const wasMovedBack = logged.copy !== undefined && !logged.sha256 && !(await host.entryAt(logged.copy));
    return wasMovedBack && isDirectory ? AS_BEFORE : cannot(backup);
  }
  // The removal failed part of the way, or something has made the directory again.
  if (isDirectory && !history.some(({ after }) => after.type === 'directory')) {
    const { change, differs } = await refill(host, now, backup, before);
    return differs && !force ? CHANGED_SINCE : (change ?? AS_BEFORE);
  }
  if (!force && !isAsTheJobLeftIt(now, history, await movedHere(history, host))) return CHANGED_SINCE;
  return replacement(path, now, { ...backup, before });
}

async function checkPath({ path, history, force, notice }: Restoration, host: Host): Promise<Verdict> {
  const before = history[0]?.before ?? null;
  const replaced = history.find(({ after }) => after.type !== 'same' && after.type !== 'directory');
  const [now, backup, moved] = await Promise.all([
    look(host, path),
    before && replaced ? verifiedBackup(host, replaced) : undefined,
    movedHere(history, host),
  ]);
  // A pipe or a device has no content to compare.
  const isSpecial = before?.type === 'special' && replaced?.copy !== undefined;
  const hasOldContent =
    now.entry?.type === before?.type &&
    (!replaced ||
      isSpecial ||
      now.sha256 === replaced.sha256 ||
      (typeof backup === 'object' && isSameContent(now, backup)));
  if (before ? now.entry && hasOldContent && hasAttributes(now.entry, before) : !now.entry) return AS_BEFORE;

  const move = lastMove(history);
  if (move && !moved && now.entry) {
    const from = move.source ? ` from ${move.source.after.path}` : '';
    return cannot(`It was moved here${from}, and the host has no other copy. Move it back.`);
  }
  if (!hasOldContent && typeof backup === 'string') return cannot(backup);
  if (!force && !isAsTheJobLeftIt(now, history, moved)) return CHANGED_SINCE;
  if (!before) return removal(path, now, notice);
  if (hasOldContent && now.entry) return attributeChange(path, now.entry, before);
  if (typeof backup === 'object') return replacement(path, now, { ...backup, before });
  return cannot('The host has no copy of what was there, because the job changed only its mode or owner.');
}

const lastMove = (history: readonly UndoEntry[]): UndoEntry | undefined =>
  history.findLast(({ after }) => after.type === 'moved');

/** The verified backup of the file that the job moved to the path. */
async function movedHere(history: readonly UndoEntry[], host: Host): Promise<Found | undefined> {
  const source = lastMove(history)?.source;
  const backup = source && (await verifiedBackup(host, source));
  return typeof backup === 'object' ? backup : undefined;
}
