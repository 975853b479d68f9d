import type { Attempt } from '../session/connection.js';
import type { Request } from '../session/request.js';
import type { ReplyPart } from './reply-reader.js';

const NEWLINE = 0x0a;

/** Hands on what a shell relays of a running command, and counts it so that a new shell sends none of it again. */
export const outputRelay =
  ({ onOutput }: Request, { sent }: Attempt) =>
  ({ word, fields }: ReplyPart): void => {
    const [stream, id, end] = word.split('.');
    const key = `${stream ?? ''}.${id ?? ''}`;
    let bytes = Buffer.concat(fields);
    if (Number(end) - bytes.length > (sent.get(key) ?? 0)) {
      // Half a line could be half a secret, which nothing would mask.
      const whole = bytes.includes(NEWLINE) ? bytes.subarray(bytes.indexOf(NEWLINE) + 1) : Buffer.alloc(0);
      bytes = Buffer.concat([Buffer.from('\n[cut: it prints faster than is shown]\n'), whole]);
    }
    sent.set(key, Number(end) || 0);
    onOutput?.(stream === 'err' ? 'stderr' : 'stdout', bytes);
  };
