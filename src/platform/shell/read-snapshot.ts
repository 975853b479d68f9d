import {
  journalHeaderSchema,
  holdSchema,
  pendingReactionSchema,
  readRecord,
  type LockOwner,
  type StateFolderSnapshot,
} from '../session/state-folder.js';

const lockOwnerOf = (session: string, who = ''): LockOwner => ({ job: session.replace(/\.[^.]*$/, ''), who });

/** Reads what a shell told of its state folder: in each field a kind and a name, and then its files' first lines. */
export function readSnapshot(fields: readonly Buffer[]): StateFolderSnapshot {
  const snapshot: StateFolderSnapshot = { pendingReactions: [], staleSessions: [] };
  for (const field of fields) {
    const [head = '', first = '', second = ''] = field.toString().split('\n');
    // These names go back into paths on the host.
    const [, kind, name = ''] = /^(\w+) (\w[\w.-]*)$/.exec(head) ?? [];
    if (kind === 'pending')
      snapshot.pendingReactions.push({ ...readRecord(pendingReactionSchema, first), key: name });
    if (kind === 'owner') snapshot.lockOwner = lockOwnerOf(name, first);
    if (kind === 'stale')
      snapshot.staleSessions.push({ ...lockOwnerOf(name, first), session: name, journals: [] });
    if (kind === 'journal')
      snapshot.staleSessions
        .at(-1)
        ?.journals.push({ header: readRecord(journalHeaderSchema, first), ending: second });
    if (kind === 'hold') {
      const until = /^[1-9]\d{0,11}$/.test(name) ? Number(name) * 1000 : undefined;
      snapshot.hold = { ...readRecord(holdSchema, first.replace(/^\d+ /, '')), until };
    }
  }
  return snapshot;
}
