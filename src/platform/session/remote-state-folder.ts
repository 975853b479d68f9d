import type { StateFolderCalls } from './connection.js';
import type { CleanupQueue } from './deferred-cleanup.js';
import type { Reconnector } from './reconnector.js';
import type { SessionOptions, StateFolder } from './session.js';

/** A session's `stateFolder`. Each call is repeated on a new connection if the current one is lost. */
export function remoteStateFolder(
  reconnector: Reconnector,
  cleanupQueue: CleanupQueue,
  { job }: SessionOptions,
): StateFolder {
  const call = <Result>(work: (calls: StateFolderCalls) => Promise<Result>): Promise<Result> =>
    reconnector.withReconnect(({ stateFolder }) => work(stateFolder));
  return {
    snapshot: reconnector.connection.snapshot,
    addPendingReactions: (reactions) =>
      cleanupQueue.sendWith(reactions, (cleanup) =>
        call((calls) => calls.addPendingReactions(reactions, cleanup)),
      ),
    clearPendingReaction(key) {
      if (job) cleanupQueue.add({ pendingReactions: [key] });
    },
    removeStaleSession(session) {
      if (job) cleanupQueue.add({ staleSessions: [session] });
    },
    saveProject: (record) => call((calls) => calls.saveProject(record)),
    unlock: () => call((calls) => calls.unlock()),
    hold: (hold, forMs) => call((calls) => calls.hold(hold, forMs)),
    release: () => call((calls) => calls.release()),
    undoLog: (jobId) => call((calls) => calls.undoLog(jobId)),
  };
}
