import {
  journalHeaderSchema,
  holdSchema,
  pendingReactionSchema,
  readRecord,
  stampSchema,
  type LockOwner,
  type StateFolderSnapshot,
} from '../session/state-folder.js';

const lockOwnerOf = (session: string, who = ''): LockOwner => ({ job: session.replace(/\.[^.]*$/, ''), who });

export const emptySnapshot = (): StateFolderSnapshot => ({
  pendingReactions: [],
  stamps: [],
  staleSessions: [],
  projectFiles: new Map(),
});

/**
 * Parses the records that a shell printed about its state folder. Each field has a line "KIND NAME", and then
 * the first line of each file of that record. A project's file comes whole.
 */
export function readSnapshot(fields: readonly Buffer[]): StateFolderSnapshot {
  const snapshot = emptySnapshot();
  for (const field of fields) {
    const [head = '', first = '', second = ''] = field.toString().split('\n', 3);
    // Accept only plain names, because they are later used in paths on the host.
    const [, kind, name = ''] = /^(\w+) (\w[\w.-]*)$/.exec(head) ?? [];
    if (kind === 'pending')
      snapshot.pendingReactions.push({ ...readRecord(pendingReactionSchema, first), key: name });
    if (kind === 'stamp') snapshot.stamps.push({ ...readRecord(stampSchema, first), key: name });
    if (kind === 'project') snapshot.projectFiles.set(name, field.subarray(head.length + 1));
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
