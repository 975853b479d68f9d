import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { routeKey } from './jump-hosts.js';
import { oncePerKey } from './once-per-key.js';
import type { Login } from './transport.js';
import { untilAborted } from './until-aborted.js';

/** By default sshd starts dropping connections when ten have yet to log in. */
const HANDSHAKES_AT_ONCE = 5;

/** Each is stretched by up to as much again, so that those dropped together don't return together. */
const RETRY_DELAYS_MS = [50, 100, 200, 400, 800, 1600];

/** `unanswered` holds for anyone who asks this endpoint; `failed` only for this login. */
export interface FailedHandshake {
  readonly kind: 'unanswered' | 'failed';
  readonly error: unknown;
  /** The server hung up before its greeting, as sshd does when it is busy. */
  readonly dropped?: boolean;
}

export type Handshake<Result> = { readonly kind: 'logged-in'; readonly result: Result } | FailedHandshake;

export type HandshakeQueue = <Result>(
  timeoutMs: number,
  performHandshake: () => Promise<Handshake<Result>>,
) => Promise<Handshake<Result>>;

/** Takes turns at one endpoint. When it proves dead, those waiting are told so instead of each finding out. */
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

/** Does a login's handshake when it is its turn, and gives the result or throws the failure. */
export type HandshakeScheduler = <Result>(
  login: Login,
  performHandshake: () => Promise<Handshake<Result>>,
  signal: AbortSignal,
) => Promise<Result>;

export function createHandshakeScheduler(): HandshakeScheduler {
  const queueAt = oncePerKey(createHandshakeQueue);
  // A proxy command mostly logs in to one bastion, for every host anew.
  const proxyLimit = pLimit(HANDSHAKES_AT_ONCE);
  return async (login, performHandshake, signal) => {
    const work = login.proxyCommand === undefined ? performHandshake : () => proxyLimit(performHandshake);
    const handshake = await untilAborted(queueAt(routeKey(login))(login.connectTimeoutMs, work), signal);
    if (handshake.kind !== 'logged-in') throw handshake.error;
    return handshake.result;
  };
}

/** Repeats an attempt that the server dropped, while there is time. Nothing of the login was sent in it. */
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
  }
  return outcome;
}
