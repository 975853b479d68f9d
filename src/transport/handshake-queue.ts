import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { untilAborted } from './until-aborted.js';

/** By default sshd starts dropping connections when ten have yet to log in. */
export const HANDSHAKES_AT_ONCE = 5;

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
  shakeHands: () => Promise<Handshake<Result>>,
) => Promise<Handshake<Result>>;

/** Takes turns at one endpoint. When it proves dead, those waiting are told so instead of each finding out. */
export function createHandshakeQueue(): HandshakeQueue {
  const limit = pLimit(HANDSHAKES_AT_ONCE);
  let outage: { readonly outcome: FailedHandshake; readonly timeoutMs: number } | undefined;
  let answers = 0;

  return (timeoutMs, shakeHands) => {
    const earlierOutage = outage;
    return limit(async () => {
      if (outage && outage !== earlierOutage && outage.timeoutMs >= timeoutMs) return outage.outcome;
      const answersBefore = answers;
      const outcome = await shakeHands();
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

/** Repeats an attempt that the server dropped, while there is time. Nothing of the login was sent in it. */
export async function despiteDrops<Outcome extends Handshake<unknown>>(
  attempt: () => Promise<Outcome>,
  timeLeftMs: () => number,
  signal: AbortSignal,
): Promise<Outcome> {
  let outcome = await attempt();
  for (const delay of RETRY_DELAYS_MS) {
    if (outcome.kind === 'logged-in' || !outcome.dropped || 3 * delay > timeLeftMs()) break;
    await untilAborted(sleep(delay * (1 + Math.random()), undefined, { signal }), signal);
    outcome = await attempt();
  }
  return outcome;
}
