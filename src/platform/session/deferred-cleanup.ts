import type { DeferredCleanup } from './connection.js';
import type { PendingReaction } from './state-folder.js';

export const NO_CLEANUP: DeferredCleanup = { pendingReactions: [], journals: [], staleSessions: [] };

/** Collects deletions in the state folder. They are sent with the next request, so they cost no round trip. */
export class CleanupQueue {
  private queued = NO_CLEANUP;

  add({ pendingReactions = [], journals = [], staleSessions = [] }: Partial<DeferredCleanup>): void {
    const { queued } = this;
    this.queued = {
      pendingReactions: [...queued.pendingReactions, ...pendingReactions],
      journals: [...queued.journals, ...journals],
      staleSessions: [...queued.staleSessions, ...staleSessions],
    };
  }

  /**
   * Empties the queue for a request that adds the pending reactions `added`. Those are not deleted first:
   * after a reconnect the host might repeat the deletion but skip the addition, and lose the reaction.
   */
  take(added: readonly PendingReaction[] = []): DeferredCleanup {
    const { queued } = this;
    this.queued = NO_CLEANUP;
    const pendingReactions = queued.pendingReactions.filter((key) => !added.some((each) => each.key === key));
    return { ...queued, pendingReactions };
  }

  /** Gives the queued deletions to `send`. If it fails, they may not have arrived, so they are queued again. */
  async sendWith<Result>(
    added: readonly PendingReaction[],
    send: (cleanup: DeferredCleanup) => Promise<Result>,
  ): Promise<Result> {
    const cleanup = this.take(added);
    try {
      return await send(cleanup);
    } catch (error) {
      this.add(cleanup);
      throw error;
    }
  }
}
