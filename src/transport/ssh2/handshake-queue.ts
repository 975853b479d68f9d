import pLimit from 'p-limit';
import type { Handshake } from './handshake.js';

/** By default sshd starts dropping connections when ten have yet to log in. */
const HANDSHAKES_AT_ONCE = 5;

export type HandshakeQueue = (timeoutMs: number, shakeHands: () => Promise<Handshake>) => Promise<Handshake>;

/** Takes turns at one endpoint. When it proves dead, those waiting are told so instead of each finding out. */
export function createHandshakeQueue(): HandshakeQueue {
  const limit = pLimit(HANDSHAKES_AT_ONCE);
  let outage: { readonly outcome: Handshake; readonly timeoutMs: number } | undefined;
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
