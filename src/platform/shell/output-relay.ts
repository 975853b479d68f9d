import type { Attempt } from '../session/connection.js';
import type { Request } from '../session/request.js';
import type { ReplyPart } from './reply-reader.js';

const NEWLINE = 0x0a;

/**
 * Returns a handler that passes a running command's output to `onOutput`. It records the offset reached in
 * `attempt.sent`, so that nothing is sent twice after a reconnect.
 */
export const outputRelay =
  ({ onOutput }: Request, { sent }: Attempt) =>
  ({ word, fields }: ReplyPart): Promise<void> | void => {
    const [stream, id, end] = word.split('.');
    const key = `${stream ?? ''}.${id ?? ''}`;
    let bytes = Buffer.concat(fields);
    if (Number(end) - bytes.length > (sent.get(key) ?? 0)) {
      // The host skipped some output. Drop the partial first line too: it could hold part of a secret, which
      // masking would miss.
      const whole = bytes.includes(NEWLINE) ? bytes.subarray(bytes.indexOf(NEWLINE) + 1) : Buffer.alloc(0);
      bytes = Buffer.concat([Buffer.from('\n[cut: it prints faster than is shown]\n'), whole]);
    }
    sent.set(key, Number(end) || 0);
    return onOutput?.(stream === 'err' ? 'stderr' : 'stdout', bytes);
  };
