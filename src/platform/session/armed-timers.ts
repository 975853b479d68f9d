import { connectWithRetry } from './connect-with-retry.js';
import type { Connect, RevertResult } from './connection.js';
import { NO_CLEANUP } from './deferred-cleanup.js';
import type { Heartbeat } from './heartbeat.js';
import { pause } from './pause.js';
import type { Reconnector } from './reconnector.js';
import type { RevertTimer } from './request.js';
import type { RevertTimers, SessionOptions } from './session.js';

/** A daemon may need a moment to reload. A verification login before that would test the old configuration. */
const RELOAD_DELAY_MS = 500;

/** The time that a host may need, after a timer expires, to revert and accept logins again. */
const REVERTING_MS = 60_000;

/** A session's `revertTimers`: tracks the timers that are armed on the host, and confirms or reverts them. */
export class ArmedTimers implements RevertTimers {
  private readonly timeoutMsByName = new Map<string, number>();

  constructor(
    private readonly reconnector: Reconnector,
    private readonly heartbeat: Heartbeat,
    private readonly connect: Connect,
    private readonly options: SessionOptions,
  ) {}

  /** Call this before sending the request that arms the timer. */
  add({ name, timeoutMs }: RevertTimer): void {
    this.timeoutMsByName.set(name, timeoutMs);
    this.adjustSession();
  }

  async confirm(timer: RevertTimer): Promise<RevertResult & { readonly because?: string }> {
    const { abandon, onActivity } = this.options;
    let result: RevertResult | undefined;
    let because: string | undefined;
    onActivity?.({ kind: 'waiting', detail: 'for a fresh login to confirm the change' });
    try {
      result = await this.confirmOverNewLogin(timer);
    } catch (error) {
      if (abandon?.aborted) throw error;
      because = error instanceof Error ? error.message : String(error);
    }
    onActivity?.(null);
    if (!result) return { ...(await this.revert(timer)), because };
    this.remove(timer);
    return result;
  }

  async revert(timer: RevertTimer): Promise<RevertResult> {
    const result = await this.reconnector.withReconnect(
      ({ stateFolder }) => stateFolder.endRevertTimer(timer.name, 'reverted'),
      { changing: true },
    );
    this.remove(timer);
    return result;
  }

  /** The verification login. An open connection would survive a broken sshd or firewall, and so prove nothing. */
  private async confirmOverNewLogin({ name, timeoutMs }: RevertTimer): Promise<RevertResult> {
    const signal = this.options.abandon;
    await pause(RELOAD_DELAY_MS, signal);
    const deadline = performance.now() + timeoutMs;
    const login = await connectWithRetry((each) => this.connect('verification', each), {
      deadline,
      signal,
      strict: true,
    });
    return login.stateFolder
      .endRevertTimer(name, 'confirmed')
      .finally(() => login.close({ cleanup: NO_CLEANUP }, false));
  }

  private remove({ name }: RevertTimer): void {
    this.timeoutMsByName.delete(name);
    this.adjustSession();
  }

  /**
   * While a timer is armed, the heartbeat is faster, and a reconnect waits until the host has had time to revert:
   * the change that cut the connection is about to be undone.
   */
  private adjustSession(): void {
    const timeouts = [...this.timeoutMsByName.values()];
    const isArmed = timeouts.length > 0;
    this.heartbeat.start({ forRevertTimer: isArmed });
    this.reconnector.defaultTimeoutMs = isArmed ? Math.max(...timeouts) + REVERTING_MS : undefined;
  }
}
