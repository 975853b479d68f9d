import { setTimeout as sleep } from 'node:timers/promises';

/** Sleeps. If the signal aborts, it rejects with the signal's own reason instead of an AbortError. */
export async function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  await sleep(Math.max(0, ms), undefined, { signal }).catch(() => {
    signal?.throwIfAborted();
  });
}
