import { ConnectionError } from '../../transport/transport.js';
import { HostError } from '../api/probe.js';
import type { Connection } from './connection.js';
import { pause } from './pause.js';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;

/** A host that is booting refuses logins for a while, but many refusals get an address blocked. */
const FIRST_PAUSE_AFTER_REFUSAL_MS = 1500;
const LONGEST_PAUSE_AFTER_REFUSAL_MS = 30_000;
const REFUSALS: ReadonlySet<string> = new Set(['login-refused', 'sudo-refused']);

export interface RetryOptions {
  /** By `performance.now()`. One try is made however late it is. */
  readonly deadline: number;
  /** Cuts short a try that is still going at the deadline. */
  readonly strict?: boolean;
  readonly signal: AbortSignal | undefined;
}

/** Dials with backoff until a link stands. Past the deadline it rejects with the last ConnectionError. */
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
      // The host was usable before. Half-way through an upgrade or a boot, it may lack a tool or a mount.
      const failure = error instanceof HostError ? new ConnectionError('shell-failed', error.message) : error;
      if (!(failure instanceof ConnectionError) || failure.isFinal || left() <= 0) throw failure;
      last = failure;
    }
    const ms = REFUSALS.has(last.code)
      ? Math.min(FIRST_PAUSE_AFTER_REFUSAL_MS * 2 ** refusals++, LONGEST_PAUSE_AFTER_REFUSAL_MS)
      : Math.min(FIRST_PAUSE_MS * 2 ** (count - 1), LONGEST_PAUSE_MS);
    await pause(Math.min(ms * (0.75 + Math.random() / 2), left()), signal);
  }
}
