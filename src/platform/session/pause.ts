import { setTimeout as sleep } from 'node:timers/promises';

/** Rejects with the signal's own reason. */
export async function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  await sleep(Math.max(0, ms), undefined, { signal }).catch(() => {
    signal?.throwIfAborted();
  });
}
