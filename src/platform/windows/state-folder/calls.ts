import type { DeferredCleanup, StateFolderCalls } from '../../session/connection.js';
import type { UndoEntry } from '../../session/state-folder.js';
import { HostError } from '../../api/probe.js';
import { readKept, undoFolder } from '../../shell/undo-log.js';
import { readLedger } from '../../shell/read-snapshot.js';
import type { Shell } from '../../shell/shell.js';
import { call, callWith, END_PART } from '../calls.js';
import { foldPath } from '../files/file-probes.js';
import { NO_REVERT, owing } from '../operations.js';

export const choreCalls = ({ settle, forget, sweep }: DeferredCleanup): string[] => [
  settle.length > 0 ? callWith('Remove-Debts', settle) : '',
  forget.length > 0 ? callWith('Clear-Journals', forget) : '',
  sweep.length > 0 ? callWith('Clear-Sessions', sweep) : '',
];

export function errandsOf(shell: Shell, host: string, folder: string): StateFolderCalls {
  async function run(...calls: readonly string[]): Promise<readonly Buffer[]> {
    const [part] = await shell.request([...calls, END_PART].join('\n'));
    if (part?.word === '0') return part.fields;
    throw new HostError(`In the state folder ${folder}: ${part?.fields.at(-1)?.toString() ?? ''}`);
  }
  return {
    async owe(notes, chores) {
      await run(...choreCalls(chores), ...owing(notes));
    },
    decide: () => Promise.reject(new HostError(NO_REVERT)),
    unlock: async () => (await run('Unlock-Host')).flatMap((field) => readLedger([field]).lockOwner ?? []),
    async hold(hold, forMs = 0) {
      await run(call('Set-Hold', Math.ceil(forMs / 1000), JSON.stringify(hold)));
    },
    release: async () => readLedger(await run('Clear-Hold')).hold,
    async kept(job) {
      const undo = undoFolder(job, host);
      const [log] = folder ? await run(call('Send-Kept', undo)) : [];
      return log ? spelledAlike(readKept(log.toString(), `${folder}/${undo}`)) : null;
    },
  };
}

/** Steps may have named one file in several ways, and its history must be one. */
function spelledAlike(history: readonly UndoEntry[]): UndoEntry[] {
  const spellings = new Map(history.map(({ after: { path } }) => [foldPath(path), path]));
  return history.map(({ after, ...rest }) => ({
    ...rest,
    after: { ...after, path: spellings.get(foldPath(after.path)) ?? after.path },
  }));
}
