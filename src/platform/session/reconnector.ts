import pLimit from 'p-limit';
import { ConnectionError } from '../../transport/transport.js';
import type { Activity } from './activity.js';
import type { SessionOptions } from './session.js';
import { assertLockKept } from './lock.js';
import type { Connect, Connection } from './connection.js';
import { connectWithRetry } from './connect-with-retry.js';
import { NO_CLEANUP } from './deferred-cleanup.js';
import { dropIfStalled, Stalled } from './time-limit.js';

export const DEFAULT_RECONNECT_MS = 120_000;

/**
 * How long to keep reconnecting to a host that this run has not changed. It is short, because no step is half done
 * there, and tssh did not cause the loss.
 */
const UNTOUCHED_RECONNECT_MS = 5000;

/** Give up after this many quick losses in a row, because the request itself may be what kills the shell. */
const MOST_QUICK_LOSSES = 8;
const QUICK_MS = 10_000;

export interface ReconnectOptions {
  /** The work changes the host, so reconnecting goes on after the first Ctrl-C. Only `abandon` stops it. */
  readonly changing?: boolean;
  /** Try to reconnect for at least this long, even if `reconnectMs` is shorter. */
  readonly timeoutMs?: number;
  /** If the work takes longer than this on one connection, that is replaced, and the call rejects with `Stalled`. */
  readonly stallLimitMs?: number;
  /** The activity that views show while reconnecting. */
  readonly shownAs?: Activity['kind'];
}

const isLoss = (error: unknown): error is ConnectionError => error instanceof ConnectionError && error.isLoss;

/** Has the current connection to one host, and replaces it when it is lost. It runs one piece of work at a time. */
export class Reconnector {
  /** How often the connection has been replaced. */
  epoch = 0;
  /** The `timeoutMs` of a call that gives none. It is set while a revert timer is armed. */
  defaultTimeoutMs: number | undefined;
  private hasChangedHost = false;
  private earlierTrips = 0;
  private readonly oneAtATime = pLimit(1);
  private ended: { readonly error: unknown } | undefined;

  constructor(
    public connection: Connection,
    private readonly connect: Connect,
    private readonly options: SessionOptions,
  ) {}

  get roundTrips(): number {
    return this.earlierTrips + this.connection.roundTrips;
  }

  get hasEnded(): boolean {
    return this.ended !== undefined;
  }

  /**
   * Runs `work`, and again on a new connection each time it is cut off. `sentOn` is the connection of its first
   * try.
   */
  withReconnect<Result>(
    work: (connection: Connection, sentOn: Connection) => Promise<Result>,
    reconnectOptions: ReconnectOptions = {},
  ): Promise<Result> {
    const timeoutMs = reconnectOptions.timeoutMs ?? this.defaultTimeoutMs;
    return this.oneAtATime(() => this.runWithRetries(work, { ...reconnectOptions, timeoutMs }));
  }

  /** Refuses further work, and keeps a request that is still in flight from reconnecting. */
  close(): void {
    this.ended ??= { error: new ConnectionError('connection-lost', 'The session is closed.') };
  }

  /** Replaces a connection that still works, so that the session goes on with a new login. */
  renew(): Promise<void> {
    return this.oneAtATime(async () => {
      const old = this.connection;
      await this.replace(undefined, { changing: true, timeoutMs: UNTOUCHED_RECONNECT_MS });
      // The new shell has ended the old one, so this only drops the connection.
      await old.close({ cleanup: NO_CLEANUP }, false);
    });
  }

  private async runWithRetries<Result>(
    work: (connection: Connection, sentOn: Connection) => Promise<Result>,
    reconnectOptions: ReconnectOptions,
  ): Promise<Result> {
    if (this.ended) throw this.ended.error;
    if (this.connection.isLost) await this.replace(undefined, reconnectOptions);
    const sentOn = this.connection;
    this.hasChangedHost ||= reconnectOptions.changing === true;
    for (let quickLosses = 0; ;) {
      const started = performance.now();
      try {
        const { connection } = this;
        return await dropIfStalled(connection, reconnectOptions.stallLimitMs, () => work(connection, sentOn));
      } catch (error) {
        if (error instanceof Stalled) {
          // tssh dropped this connection itself, so it reconnects even if `reconnectMs` is 0.
          const timeoutMs = reconnectOptions.timeoutMs ?? UNTOUCHED_RECONNECT_MS;
          await this.replace(undefined, { ...reconnectOptions, timeoutMs });
          throw error;
        }
        if (!isLoss(error) && !this.connection.isLost) throw error;
        quickLosses = performance.now() - started < QUICK_MS ? quickLosses + 1 : 0;
        if (!isLoss(error) || this.hasEnded || quickLosses > MOST_QUICK_LOSSES) throw this.end(error);
        await this.replace(error, reconnectOptions);
      }
    }
  }

  private async replace(
    loss: ConnectionError | undefined,
    reconnectOptions: ReconnectOptions,
  ): Promise<void> {
    const { changing, timeoutMs = 0, shownAs = 'reconnecting' } = reconnectOptions;
    const { reconnectMs = DEFAULT_RECONNECT_MS, abandon, stopOpening, onActivity } = this.options;
    const lossMessage = loss?.message ?? 'The connection was lost.';
    const windowMs = Math.max(
      timeoutMs,
      this.hasChangedHost ? reconnectMs : Math.min(reconnectMs, UNTOUCHED_RECONNECT_MS),
    );
    if (windowMs === 0) throw this.end(loss ?? new ConnectionError('connection-lost', lossMessage));
    const deadline = performance.now() + windowMs;
    onActivity?.({ kind: shownAs, detail: `for up to ${Math.round(windowMs / 1000)} s` });
    try {
      const signal = changing ? abandon : stopOpening;
      const connection = await connectWithRetry((each) => this.connect('resume', each), { deadline, signal });
      this.earlierTrips += this.connection.roundTrips;
      this.connection = connection;
      this.epoch++;
      assertLockKept(connection, this.options);
    } catch (error) {
      if (!(error instanceof ConnectionError) || error.isFinal) throw this.end(error);
      const message = `${lossMessage}\nIt could not be restored in ${windowMs / 1000} s: ${error.message}`;
      throw this.end(new ConnectionError('connection-lost', message));
    } finally {
      onActivity?.(null);
    }
  }

  private end(error: unknown): unknown {
    this.ended = { error };
    return error;
  }
}
