import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import pLimit from 'p-limit';
import { trace } from '../../transport/trace.js';
import { LIMITS } from '../../input/limits.js';
import { textTail } from '../../transport/text-tail.js';
import { ConnectionError, type Channel, type ChannelEnd } from '../../transport/transport.js';
import type { Activity } from '../session/activity.js';
import type { Content } from '../api/content.js';
import type { Framing } from './framing.js';
import { ReplyReader, type ReplyPart } from './reply-reader.js';

const STDERR_KEPT = 2000;
const PROGRESS_EVERY_MS = 200;
const SILENCE_CHECKS = 10;
const OUTPUT_WORD = /^(?:out|err)\./;

export interface Upload {
  readonly path: string;
  readonly content: Content;
}

/** The uploads and live output that flow while a request runs. */
export interface RequestStreams {
  /** Sent in order, each when the script asks for it. */
  readonly uploads?: readonly Upload[];
  readonly onActivity?: (activity: Activity | null) => void;
  /** Given the parts that hold a running command's output. If it returns a promise, reading pauses until then. */
  readonly onOutput?: (part: ReplyPart) => Promise<void> | void;
}

interface Pending extends RequestStreams {
  readonly parts: ReplyPart[];
  readonly uploads: Upload[];
  resolve(parts: ReplyPart[]): void;
  reject(error: unknown): void;
}

/** The shell ended by itself, rather than with its connection. */
export class ShellEnded extends ConnectionError {
  override readonly isLoss = true;

  constructor(
    readonly exitCode: number | null,
    readonly stderr: string,
    /** The end of its stdout, if it ended before its first reply. */
    readonly printed = '',
  ) {
    const how = exitCode === null ? 'was killed' : `ended with exit ${exitCode}`;
    super('shell-failed', `The shell on the host ${how}${stderr ? `: ${stderr}` : '.'}`);
  }
}

/** Sends requests to one shell, one at a time. Each is answered by a list of parts. */
export class Shell {
  readonly mark = `tssh${randomBytes(12).toString('hex')}`;
  roundTrips = 0;
  private readonly reader = new ReplyReader(this.mark);
  private readonly gone = new AbortController();
  private pending: Pending | undefined;
  private readonly oneAtATime = pLimit(1);
  private received = 0;
  private pauses = 0;
  private silentChecks = 0;
  private readonly stderr = textTail(STDERR_KEPT);
  private beforeAnswer: Buffer | undefined = Buffer.of();

  constructor(
    readonly channel: Channel,
    private readonly framing: Framing,
    private readonly host = '',
  ) {
    channel.stdout.on('data', (chunk: Buffer) => {
      this.receive(chunk);
    });
    channel.stderr.on('data', this.stderr.append);
    // Ignore write errors. The channel then ends, with a better message.
    channel.stdin.on('error', () => undefined);
    void channel.ended.then((end: ChannelEnd) => {
      this.fail(
        end.error ?? new ShellEnded(end.exitCode, this.stderr.text.trim(), this.beforeAnswer?.toString()),
      );
    });
    if (framing.opening) channel.stdin.write(framing.opening(this.mark));
  }

  get hasEnded(): boolean {
    return this.gone.signal.aborted;
  }

  /** Sends a script that prints nothing. It is dropped if a request is in flight. */
  sendNoReply(script: string): void {
    const { stdin } = this.channel;
    if (!this.pending && !this.hasEnded && !stdin.writableEnded) stdin.write(this.framing.noReply(script));
  }

  request(script: string, streams: RequestStreams = {}): Promise<ReplyPart[]> {
    return this.oneAtATime(
      () =>
        new Promise<ReplyPart[]>((resolve, reject) => {
          this.gone.signal.throwIfAborted();
          this.pending = { ...streams, parts: [], uploads: [...(streams.uploads ?? [])], resolve, reject };
          this.received = 0;
          this.silentChecks = 0;
          this.roundTrips++;
          // The script itself is not shown, because it may hold a secret in a form that masking does not know.
          trace(2, this.host, () => `request ${this.roundTrips}: ${Buffer.byteLength(script)} bytes`);
          this.channel.stdin.write(this.framing.request(script));
        }),
    );
  }

  /** Sends a last script, waits up to `timeoutMs` for the shell to end, and closes the channel. */
  async finish(script: string, timeoutMs: number): Promise<void> {
    if (!this.gone.signal.aborted) {
      this.channel.stdin.end(this.framing.last(script));
      await once(this.gone.signal, 'abort', { signal: AbortSignal.timeout(timeoutMs) }).catch(
        () => undefined,
      );
    }
    await this.channel.close();
  }

  /** Fails the request in flight and all later ones, and drops the connection. */
  fail(error: unknown): void {
    if (this.gone.signal.aborted) return;
    this.gone.abort(error);
    this.pending?.reject(error);
    this.pending = undefined;
    void this.channel.close();
  }

  /** Makes the shell fail when the signal aborts. Call the returned function to stop watching the signal. */
  failWith(signal: AbortSignal | undefined): () => void {
    const drop = (): void => {
      this.fail(signal?.reason);
    };
    if (signal?.aborted) drop();
    signal?.addEventListener('abort', drop, { signal: this.gone.signal });
    return () => signal?.removeEventListener('abort', drop);
  }

  /** Makes the shell fail if it sends nothing for `limitMs` during a request. It must send heartbeats as it works. */
  failIfSilent(limitMs: number, error: Error): void {
    if (this.hasEnded) return;
    // Count checks and not time, so that a controller that was busy or suspended does not blame the host.
    const timer = setInterval(() => {
      if (this.pending && this.pauses === 0 && ++this.silentChecks > SILENCE_CHECKS) this.fail(error);
    }, limitMs / SILENCE_CHECKS).unref();
    this.gone.signal.addEventListener('abort', () => {
      clearInterval(timer);
    });
  }

  private receive(chunk: Buffer): void {
    this.silentChecks = 0;
    this.received += chunk.length;
    if (this.received > LIMITS.hostReplyBytes) {
      const most = LIMITS.hostReplyBytes / 2 ** 20;
      this.fail(new ConnectionError('shell-failed', `The host sent more than ${most} MB in one reply.`));
      return;
    }
    this.beforeAnswer &&= Buffer.concat([this.beforeAnswer, chunk]).subarray(-STDERR_KEPT);
    for (const sent of this.reader.push(chunk)) {
      this.beforeAnswer = undefined;
      const part = this.framing.decode(sent);
      const { pending } = this;
      if (!pending) return;
      if (part.word === 'send') {
        this.upload(pending.uploads.shift(), pending).catch((error: unknown) => {
          this.fail(error);
        });
      } else if (OUTPUT_WORD.test(part.word)) {
        this.received -= sent.fields[0]?.length ?? 0;
        const taken = pending.onOutput?.(part);
        if (taken instanceof Promise) this.pauseUntil(taken);
      } else if (part.word === 'end') {
        this.pending = undefined;
        pending.resolve(pending.parts);
      } else {
        pending.parts.push(part);
      }
    }
  }

  /** Stops reading, so that SSH's flow control makes the host wait. */
  private pauseUntil(taken: Promise<void>): void {
    this.pauses++;
    this.channel.stdout.pause();
    const resume = (): void => {
      if (--this.pauses === 0) this.channel.stdout.resume();
    };
    taken.then(resume, resume);
  }

  private async upload(upload: Upload | undefined, { onActivity }: RequestStreams): Promise<void> {
    if (!upload) throw new ConnectionError('shell-failed', 'The host asked for a file that was not offered.');
    this.roundTrips++;
    const { path, content } = upload;
    let done = 0;
    const show = (): void => {
      onActivity?.({ kind: 'uploading', detail: path, progress: { done, total: content.size } });
    };
    const timer = setInterval(show, PROGRESS_EVERY_MS);
    try {
      show();
      for await (const chunk of exactly(content)) {
        if (!this.channel.stdin.write(this.framing.chunk(chunk)))
          await once(this.channel.stdin, 'drain', { signal: this.gone.signal });
        done += chunk.length;
      }
    } finally {
      clearInterval(timer);
      onActivity?.(null);
    }
  }
}

/**
 * Yields exactly `content.size` bytes. The host reads that many, and would run any extra byte as a command. So
 * a source that changes or vanishes while it is read is cut or padded, and the write then fails its hash check.
 */
async function* exactly(content: Content): AsyncGenerator<Uint8Array> {
  let left = content.size;
  try {
    for await (const chunk of content.chunks()) {
      const piece = chunk.subarray(0, left);
      left -= piece.length;
      yield piece;
      if (left === 0) return;
    }
  } catch {
    // Padded below.
  }
  const padding = Buffer.alloc(Math.min(left, 2 ** 16));
  for (; left > 0; left -= padding.length) yield padding.subarray(0, left);
}
