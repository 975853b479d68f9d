import type { Readable, Writable } from 'node:stream';
import pLimit from 'p-limit';
import type { ServerChannel } from 'ssh2';

/** Copies a command's stdout and stderr to its SSH channel. */
interface Sender {
  forward(source: Readable, sink: Writable): Promise<void>;
  stop(): void;
}

/**
 * Works round a fault in ssh2. When the client's window reopens, ssh2 resumes only stdout, and resends stdout's
 * last stalled chunk even if stderr is the stream that is waiting. So this sends one chunk at a time, and clears
 * ssh2's saved chunk after each.
 */
export function createSender(channel: ServerChannel): Sender {
  const inTurn = pLimit(1);
  let stopped = false;
  let release = (): void => undefined;
  const send = async (chunk: Buffer, sink: Writable): Promise<void> => {
    if (stopped) return;
    await new Promise<void>((resolve) => {
      release = resolve;
      sink.write(chunk, () => resolve());
    });
    Object.assign(channel, { _chunk: undefined, _chunkcb: undefined });
  };
  return {
    async forward(source, sink): Promise<void> {
      sink.on('error', () => undefined);
      try {
        for await (const chunk of source) await inTurn(send, chunk as Buffer, sink);
      } catch (error) {
        if (!stopped) throw error;
      }
    },
    stop(): void {
      stopped = true;
      release();
    },
  };
}
