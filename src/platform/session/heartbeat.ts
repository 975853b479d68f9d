import type { SessionOptions } from './session.js';

/** A revert timer counts the controller's silence in whole seconds, so it needs several heartbeats a second. */
const REVERT_TIMER_INTERVAL_MS = 400;

/** How long a shell waits without a heartbeat before it ends itself, which frees the host's lock. */
export const controllerTimeoutMs = (job: NonNullable<SessionOptions['job']>): number =>
  Math.max(job.silenceMs ?? 60_000, 3000);

/** Tells an idle shell at intervals that its controller is still there. A session that only reads sends none. */
export class Heartbeat {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly send: () => void,
    private readonly job: SessionOptions['job'],
  ) {}

  /** Starts the heartbeat, or changes its interval. */
  start({ forRevertTimer }: { readonly forRevertTimer: boolean }): void {
    if (!this.job) return;
    this.stop();
    const intervalMs = forRevertTimer ? REVERT_TIMER_INTERVAL_MS : controllerTimeoutMs(this.job) / 4;
    this.timer = setInterval(this.send, intervalMs).unref();
  }

  stop(): void {
    clearInterval(this.timer);
  }
}
