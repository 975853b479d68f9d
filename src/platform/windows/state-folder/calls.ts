import type { DeferredCleanup, StateFolderCalls } from '../../session/connection.js';
import { recordPath, type UndoEntry, type UndoLog } from '../../session/state-folder.js';
import { HostError } from '../../api/probe.js';
import { readUndoLog, undoFolder } from '../../shell/undo-log.js';
import { readSnapshot } from '../../shell/read-snapshot.js';
import type { Shell } from '../../shell/shell.js';
import { call, callWith, END_PART } from '../calls.js';
import { foldPath } from '../files/file-probes.js';
import { NO_REVERT, pendingReactionCalls } from '../operations.js';

export const cleanupCalls = ({ pendingReactions, journals, staleSessions }: DeferredCleanup): string[] => [
  pendingReactions.length > 0 ? callWith('Remove-PendingReactions', pendingReactions.map(recordPath)) : '',
  journals.length > 0 ? callWith('Clear-Journals', journals) : '',
  staleSessions.length > 0 ? callWith('Clear-Sessions', staleSessions) : '',
];

export function stateFolderCalls(shell: Shell, host: string, folder: string): StateFolderCalls {
  async function run(...calls: readonly string[]): Promise<readonly Buffer[]> {
    const [part] = await shell.request([...calls, END_PART].join('\n'));
    if (part?.word === '0') return part.fields;
    throw new HostError(`In the state folder ${folder}: ${part?.fields.at(-1)?.toString() ?? ''}`);
  }
  return {
    async addPendingReactions(reactions, cleanup) {
      await run(...cleanupCalls(cleanup), ...pendingReactionCalls(reactions));
    },
    async saveProject({ name, text }) {
      await run(call('Save-Project', name, text));
    },
    endRevertTimer: () => Promise.reject(new HostError(NO_REVERT)),
    unlock: async () => (await run('Unlock-Host')).flatMap((field) => readSnapshot([field]).lockOwner ?? []),
    async hold(hold, forMs = 0) {
      await run(call('Set-Hold', Math.ceil(forMs / 1000), JSON.stringify(hold)));
    },
    release: async () => readSnapshot(await run('Clear-Hold')).hold,
    async undoLog(job) {
      const undo = undoFolder(job, host);
      const log = readUndoLog(folder ? await run(call('Send-UndoLog', undo)) : [], `${folder}/${undo}`);
      return log && spelledAlike(log);
    },
  };
}

/** Gives each file one spelling in the undo log. Steps may have written its path in different letter case. */
function spelledAlike({ entries, isCut }: UndoLog): UndoLog {
  const spellings = new Map(entries.map(({ after: { path } }) => [foldPath(path), path]));
  const respell = ({ after, source, ...rest }: UndoEntry): UndoEntry => ({
    ...rest,
    after: { ...after, path: spellings.get(foldPath(after.path)) ?? after.path },
    source: source && respell(source),
  });
  return { entries: entries.map(respell), isCut };
}
