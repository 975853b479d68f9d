import { connectWithRetry } from './connect-with-retry.js';
import type { Connect, Connection, RevertResult } from './connection.js';
import { NO_CLEANUP } from './deferred-cleanup.js';
import type { Heartbeat } from './heartbeat.js';
import { pause } from './pause.js';
import type { Reconnector } from './reconnector.js';
import type { NewLogin, RevertTimer } from './request.js';
import type { RevertTimers, SessionOptions } from './session.js';

/** A daemon may need a moment to reload. A verification login before that would test the old configuration. */
const RELOAD_DELAY_MS = 500;

/** The time that a host may need, after a timer expires, to revert and accept logins again. */
const REVERTING_MS = 60_000;

/** A session's `revertTimers`: tracks the timers that are armed on the host, and confirms or reverts them. */
export class ArmedTimers implements RevertTimers {
  private readonly byName = new Map<string, RevertTimer>();
  /** What confirmed changes have altered in the inventory's login. */
  private login: NewLogin = {};
  private reconnects = 0;

  constructor(
    private readonly reconnector: Reconnector,
    private readonly heartbeat: Heartbeat,
    private readonly connect: Connect,
    private readonly options: SessionOptions,
  ) {}

  /** Call this before sending the request that arms the timer. */
  add(timer: RevertTimer): void {
    this.byName.set(timer.name, timer);
    this.adjustSession();
  }

  /** The login for the next try at reconnecting. Until a timer ends, its login or the old one may work, so they take turns. */
  nextLogin(): NewLogin {
    const logins = [{}, ...[...this.byName.values()].flatMap(({ login }) => login ?? [])];
    return { ...this.login, ...logins[this.reconnects++ % logins.length] };
  }

  async confirm(timer: RevertTimer): Promise<{ readonly confirmed: boolean; readonly because?: string }> {
    const login = { ...this.login, ...timer.login };
    const result = await this.overNewLogin(login, timer.timeoutMs, ({ stateFolder }) =>
      stateFolder.endRevertTimer(timer.name, 'confirmed'),
    );
    if ('because' in result) return { confirmed: false, because: result.because };
    if (result.reverted) return { confirmed: false };
    this.remove(timer);
    if (timer.login) {
      this.login = login;
      this.options.onNewLogin?.(login);
      // If this fails the change is still confirmed. The session has then ended, and its next request says why.
      await this.reconnector.renew().catch(() => undefined);
    }
    return { confirmed: true };
  }

  async revert(timer: RevertTimer): Promise<string> {
    return (await this.end(timer, 'reverted')).trouble;
  }

  async cancel(timer: RevertTimer): Promise<void> {
    await this.end(timer, 'confirmed');
  }

  async whyUnreachable(timeoutMs: number): Promise<string | undefined> {
    return (await this.overNewLogin(this.login, timeoutMs, () => Promise.resolve({ because: undefined })))
      .because;
  }

  private end(timer: RevertTimer, verdict: 'confirmed' | 'reverted'): Promise<RevertResult> {
    return this.reconnector
      .withReconnect(({ stateFolder }) => stateFolder.endRevertTimer(timer.name, verdict), { changing: true })
      .finally(() => this.remove(timer));
  }

  /** The verification login. An open connection would survive a broken sshd or firewall, and so prove nothing. */
  private async overNewLogin<Result>(
    login: NewLogin,
    timeoutMs: number,
    work: (connection: Connection) => Promise<Result>,
  ): Promise<Result | { readonly because: string }> {
    const { abandon: signal, onActivity } = this.options;
    let connection: Connection | undefined;
    onActivity?.({ kind: 'waiting', detail: 'for a fresh login' });
    try {
      await pause(RELOAD_DELAY_MS, signal);
      const retry = { deadline: performance.now() + timeoutMs, signal, strict: true };
      connection = await connectWithRetry((each) => this.connect('verification', each, login), retry);
      if (connection.identity.uid === this.reconnector.connection.identity.uid) return await work(connection);
      return {
        because: `Steps would run as another user, ${login.user ?? ''}. Set "sudo: true" for this host.`,
      };
    } catch (error) {
      if (signal?.aborted) throw error;
      return { because: error instanceof Error ? error.message : String(error) };
    } finally {
      await connection?.close({ cleanup: NO_CLEANUP }, false);
      onActivity?.(null);
    }
  }

  private remove({ name }: RevertTimer): void {
    this.byName.delete(name);
    this.adjustSession();
  }

  /**
   * While a timer is armed, the heartbeat is faster, and a reconnect waits until the host has had time to revert:
   * the change that cut the connection is about to be undone.
   */
  private adjustSession(): void {
    const timeouts = [...this.byName.values()].map(({ timeoutMs }) => timeoutMs);
    const isArmed = timeouts.length > 0;
    this.heartbeat.start({ forRevertTimer: isArmed });
    this.reconnector.defaultTimeoutMs = isArmed ? Math.max(...timeouts) + REVERTING_MS : undefined;
  }
}
