import type { DeferredCleanup, StateFolderCalls } from '../../session/connection.js';
import { recordPath } from '../../session/state-folder.js';
import { HostError } from '../../api/probe.js';
import { MAINTENANCE, REVERT_TIMERS, WRITING } from '../library.js';
import { quote, quoteAll } from '../quote.js';
import type { ReplyPart } from '../../shell/reply-reader.js';
import { readUndoLog, undoFolder } from '../../shell/undo-log.js';
import { readSnapshot } from '../../shell/read-snapshot.js';
import { pendingReactionCalls } from './safeguards.js';

export interface CallContext {
  readonly host: string;
  readonly folder: string;
  /** Returns the text of those libraries that the shell has not been sent yet. */
  readonly load: (...libraries: string[]) => string;
  readonly request: (lines: readonly string[]) => Promise<ReplyPart[]>;
}

/** The lines that do the deferred cleanup, ahead of a request. */
export function cleanupLines(
  { pendingReactions, journals, staleSessions }: DeferredCleanup,
  load: CallContext['load'],
): string[] {
  const files = pendingReactions.map((key) => `"$t_state"/${quote(recordPath(key))}`).join(' ');
  return [
    // After `tssh unlock`, the record may be a newer run's, for a change that this run's reaction did not see.
    ...(pendingReactions.length > 0 ? [`tssh_lock_is_lost || rm -f -- ${files}`] : []),
    ...(journals.length > 0 ? [load(WRITING), `tssh_remove_journals ${journals.join(' ')}`] : []),
    ...(staleSessions.length > 0
      ? [load(MAINTENANCE), `tssh_remove_stale_sessions ${quoteAll(staleSessions)}`]
      : []),
  ];
}

export function stateFolderCalls({ host, folder, load, request }: CallContext): StateFolderCalls {
  async function run(before: readonly string[], script: string): Promise<readonly Buffer[]> {
    const [part] = await request([...before, `{\n${script}\n} 2>&1 </dev/null`, 'tssh_mark $?']);
    if (part?.word === '0') return part.fields;
    throw new HostError(`In the state folder ${folder}: ${part?.fields.join('').trim() ?? ''}`);
  }
  return {
    async addPendingReactions(reactions, cleanup) {
      await run(
        [...cleanupLines(cleanup, load), load(WRITING)],
        pendingReactionCalls(reactions).join(' &&\n') || ':',
      );
    },
    async saveProject({ name, text }) {
      await run([load(MAINTENANCE)], `tssh_save_project ${quoteAll([name, text])}`);
    },
    async endRevertTimer(name, verdict) {
      const output = await run([load(REVERT_TIMERS)], `tssh_end_timer ${quoteAll([name, verdict])}`);
      const [result, ...trouble] = output.join('').trim().split('\n');
      return { reverted: result !== 'confirmed', trouble: trouble.join('\n') };
    },
    unlock: async () =>
      (await run([load(MAINTENANCE)], 'tssh_unlock')).flatMap(
        (field) => readSnapshot([field]).lockOwner ?? [],
      ),
    async hold(hold, forMs = 0) {
      await run([load(MAINTENANCE)], `tssh_hold ${Math.ceil(forMs / 1000)} ${quote(JSON.stringify(hold))}`);
    },
    release: async () => readSnapshot(await run([load(MAINTENANCE)], 'tssh_release')).hold,
    async undoLog(job) {
      if (!folder) return null;
      const place = `${folder}/${undoFolder(job, host)}`;
      const fields = await run([load(WRITING)], `tssh_print_undo_log ${quote(place)}`);
      // The last field is what follows the last separator, and is empty.
      return readUndoLog(fields.slice(0, -1), place);
    },
  };
}
