import { NotAllowed } from '../../transport/failures.js';
import { ConnectionError } from '../../transport/transport.js';
import { HostError } from '../api/probe.js';
import type { Connection } from './connection.js';
import { pause } from './pause.js';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;

/** A booting host refuses logins for a while. Retry those slowly, because many refusals get an address blocked. */
const FIRST_PAUSE_AFTER_REFUSAL_MS = 1500;
const LONGEST_PAUSE_AFTER_REFUSAL_MS = 30_000;
const REFUSALS: ReadonlySet<string> = new Set(['login-refused', 'sudo-refused']);

export interface RetryOptions {
  /** A time of `performance.now()`. One attempt is made even if it has passed. */
  readonly deadline: number;
  /** Aborts an attempt that is still under way at the deadline. */
  readonly strict?: boolean;
  readonly signal: AbortSignal | undefined;
}

/** Calls `connect` with backoff until it succeeds. After the deadline it rejects with the last ConnectionError. */
export async function connectWithRetry(
  connect: (signal: AbortSignal | undefined) => Promise<Connection>,
  { deadline, strict, signal }: RetryOptions,
): Promise<Connection> {
  const left = (): number => deadline - performance.now();
  let refusals = 0;
  let last: ConnectionError | undefined;
  for (let count = 1; ; count++) {
    const overdue = strict ? AbortSignal.timeout(Math.max(1, Math.ceil(left()))) : undefined;
    try {
      return await connect(overdue ? AbortSignal.any(signal ? [overdue, signal] : [overdue]) : signal);
    } catch (error) {
      signal?.throwIfAborted();
      if (overdue?.aborted) throw last ?? new ConnectionError('connect-timeout', 'The host did not answer.');
      // Retry after a HostError too. The host worked before, and may lack a tool or a mount only during an
      // upgrade or a boot.
      const failure = error instanceof HostError ? new ConnectionError('shell-failed', error.message) : error;
      if (!(failure instanceof ConnectionError) || failure.isFinal || left() <= 0) throw failure;
      last = failure;
    }
    const ms =
      REFUSALS.has(last.code) || last instanceof NotAllowed
        ? Math.min(FIRST_PAUSE_AFTER_REFUSAL_MS * 2 ** refusals++, LONGEST_PAUSE_AFTER_REFUSAL_MS)
        : Math.min(FIRST_PAUSE_MS * 2 ** (count - 1), LONGEST_PAUSE_MS);
    await pause(Math.min(ms * (0.75 + Math.random() / 2), left()), signal);
  }
}
