import type { DeferredCleanup, StateFolderCalls } from '../../session/connection.js';
import { recordPath } from '../../session/state-folder.js';
import { HostError } from '../../api/probe.js';
import { quote, quoteAll } from '../quote.js';
import type { ReplyPart } from '../../shell/reply-reader.js';
import { readUndoLog, undoFolder } from '../../shell/undo-log.js';
import { readSnapshot } from '../../shell/read-snapshot.js';
import { pendingReactionCalls } from './safeguards.js';

export interface CallContext {
  readonly host: string;
  readonly folder: string;
  readonly request: (lines: readonly string[]) => Promise<ReplyPart[]>;
}

/** The lines that do the deferred cleanup, ahead of a request. */
export function cleanupLines({ pendingReactions, journals, staleSessions }: DeferredCleanup): string[] {
  const files = pendingReactions.map((key) => `"$t_state"/${quote(recordPath(key))}`).join(' ');
  return [
    // After `tssh unlock`, the record may be a newer run's, for a change that this run's reaction did not see.
    ...(pendingReactions.length > 0 ? [`tssh_lock_is_lost || rm -f -- ${files}`] : []),
    ...(journals.length > 0 ? [`tssh_remove_journals ${journals.join(' ')}`] : []),
    ...(staleSessions.length > 0 ? [`tssh_remove_stale_sessions ${quoteAll(staleSessions)}`] : []),
  ];
}

export function stateFolderCalls({ host, folder, request }: CallContext): StateFolderCalls {
  async function run(script: string, before: readonly string[] = []): Promise<readonly Buffer[]> {
    const [part] = await request([...before, `{\n${script}\n} 2>&1 </dev/null`, 'tssh_mark $?']);
    if (part?.word === '0') return part.fields;
    throw new HostError(`In the state folder ${folder}: ${part?.fields.join('').trim() ?? ''}`);
  }
  return {
    async addPendingReactions(reactions, cleanup) {
      await run(pendingReactionCalls(reactions).join(' &&\n') || ':', cleanupLines(cleanup));
    },
    async saveProject({ name, text }) {
      await run(`tssh_save_project ${quoteAll([name, text])}`);
    },
    async endRevertTimer(name, verdict) {
      const output = await run(`tssh_end_timer ${quoteAll([name, verdict])}`);
      const [result, ...trouble] = output.join('').trim().split('\n');
      return { reverted: result !== 'confirmed', trouble: trouble.join('\n') };
    },
    unlock: async () => (await run('tssh_unlock')).flatMap((field) => readSnapshot([field]).lockOwner ?? []),
    async hold(hold, forMs = 0) {
      await run(`tssh_hold ${Math.ceil(forMs / 1000)} ${quote(JSON.stringify(hold))}`);
    },
    release: async () => readSnapshot(await run('tssh_release')).hold,
    async undoLog(job) {
      if (!folder) return null;
      const place = `${folder}/${undoFolder(job, host)}`;
      const fields = await run(`tssh_print_undo_log ${quote(place)}`);
      // The last field is what follows the last separator, and is empty.
      return readUndoLog(fields.slice(0, -1), place);
    },
  };
}
