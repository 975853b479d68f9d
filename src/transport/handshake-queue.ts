import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { NotAllowed } from './failures.js';
import { routeKey } from './jump-hosts.js';
import { oncePerKey } from './once-per-key.js';
import type { Login } from './transport.js';
import { untilAborted } from './until-aborted.js';

/** By default sshd starts to drop connections once ten have not logged in yet (MaxStartups). */
const HANDSHAKES_AT_ONCE = 5;

/**
 * Each delay gets up to 100% of random jitter, so that connections dropped together do not retry together.
 */
const RETRY_DELAYS_MS = [50, 100, 200, 400, 800, 1600];

/**
 * `unanswered` means that the server never showed a host key, so any login there would fail too. `failed`
 * concerns only this login.
 */
export interface FailedHandshake {
  readonly kind: 'unanswered' | 'failed';
  readonly error: unknown;
  /** The server hung up before sending its banner, as sshd does when it is busy, or had closed an early connection. */
  readonly dropped?: boolean;
}

export type Handshake<Result> = { readonly kind: 'logged-in'; readonly result: Result } | FailedHandshake;

type HandshakeQueue = <Result>(
  timeoutMs: number,
  performHandshake: () => Promise<Handshake<Result>>,
) => Promise<Handshake<Result>>;

/**
 * Limits the concurrent handshakes with one server. If the server does not answer, the logins already waiting
 * get the same failure, instead of each waiting for its own timeout.
 */
export function createHandshakeQueue(): HandshakeQueue {
  const limit = pLimit(HANDSHAKES_AT_ONCE);
  let outage: { readonly outcome: FailedHandshake; readonly timeoutMs: number } | undefined;
  let answers = 0;

  return (timeoutMs, performHandshake) => {
    const earlierOutage = outage;
    return limit(async () => {
      if (outage && outage !== earlierOutage && outage.timeoutMs >= timeoutMs) return outage.outcome;
      const answersBefore = answers;
      const outcome = await performHandshake();
      if (outcome.kind !== 'unanswered') {
        answers += 1;
        outage = undefined;
      } else if (answers === answersBefore) {
        outage = { outcome, timeoutMs };
      }
      return outcome;
    });
  };
}

/** Queues a login's handshake. Resolves with its result, or rejects with its error. */
type HandshakeScheduler = <Result>(
  login: Login,
  performHandshake: () => Promise<Handshake<Result>>,
  signal: AbortSignal,
) => Promise<Result>;

export function createHandshakeScheduler(): HandshakeScheduler {
  const queueAt = oncePerKey(createHandshakeQueue);
  // A ProxyCommand usually logs in to the same jump host for every host, so all of them share one limit.
  const proxyLimit = pLimit(HANDSHAKES_AT_ONCE);
  return async (login, performHandshake, signal) => {
    const work = login.proxyCommand === undefined ? performHandshake : () => proxyLimit(performHandshake);
    const handshake = await untilAborted(queueAt(routeKey(login))(login.connectTimeoutMs, work), signal);
    if (handshake.kind !== 'logged-in') throw handshake.error;
    return handshake.result;
  };
}

/**
 * Retries a connection that the server dropped, while time is left. That is safe, because no credentials were
 * sent on it. `NotAllowed` gets one retry: that tells a busy moment from a penalty, which lasts much longer.
 */
export async function retryIfDropped<Attempt extends Handshake<unknown>>(
  attempt: () => Promise<Attempt>,
  timeLeftMs: () => number,
  signal: AbortSignal,
): Promise<Attempt> {
  let outcome = await attempt();
  for (const delay of RETRY_DELAYS_MS) {
    if (outcome.kind === 'logged-in' || !outcome.dropped || 3 * delay > timeLeftMs()) break;
    await untilAborted(sleep(delay * (1 + Math.random()), undefined, { signal }), signal);
    outcome = await attempt();
    if (outcome.kind !== 'logged-in' && outcome.error instanceof NotAllowed) break;
  }
  return outcome;
}
