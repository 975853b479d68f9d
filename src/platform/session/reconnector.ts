import pLimit from 'p-limit';
import { ConnectionError } from '../../transport/transport.js';
import type { Activity } from './activity.js';
import type { SessionOptions } from './session.js';
import { assertLockKept } from './lock.js';
import type { Connect, Connection } from './connection.js';
import { connectWithRetry } from './connect-with-retry.js';

export const DEFAULT_RECONNECT_MS = 120_000;

/** For a host that this run has not changed: nothing is at stake, and the run is not to blame. */
const UNTOUCHED_RECONNECT_MS = 5000;

/** A request that ends every shell it reaches is not sent for ever. */
const MOST_QUICK_LOSSES = 8;
const QUICK_MS = 10_000;

export interface ReconnectOptions {
  /** The work changes the host, so it is seen to its end even after a first signal. */
  readonly changing?: boolean;
  /** At least this long is spent on getting the host back. */
  readonly timeoutMs?: number;
  /** What the loss is shown as. */
  readonly shownAs?: Activity['kind'];
}

const isLoss = (error: unknown): error is ConnectionError => error instanceof ConnectionError && error.isLoss;

/** The link to one host, replaced whenever it is lost. Work on it takes turns. */
export class Reconnector {
  /** How often the link has been replaced. */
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

  /** Calls `work` again on a new link for as long as it is cut off. `sentOn` is the first link that it had. */
  withReconnect<Result>(
    work: (connection: Connection, sentOn: Connection) => Promise<Result>,
    reconnectOptions: ReconnectOptions = {},
  ): Promise<Result> {
    const timeoutMs = reconnectOptions.timeoutMs ?? this.defaultTimeoutMs;
    return this.oneAtATime(() => this.runWithRetries(work, { ...reconnectOptions, timeoutMs }));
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
        return await work(this.connection, sentOn);
      } catch (error) {
        if (!isLoss(error) && !this.connection.isLost) throw error;
        quickLosses = performance.now() - started < QUICK_MS ? quickLosses + 1 : 0;
        if (!isLoss(error) || quickLosses > MOST_QUICK_LOSSES) throw this.end(error);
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
    const said = loss?.message ?? 'The connection was lost.';
    const windowMs = Math.max(
      timeoutMs,
      this.hasChangedHost ? reconnectMs : Math.min(reconnectMs, UNTOUCHED_RECONNECT_MS),
    );
    if (windowMs === 0) throw this.end(loss ?? new ConnectionError('connection-lost', said));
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
      const message = `${said}\nIt could not be restored in ${windowMs / 1000} s: ${error.message}`;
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
