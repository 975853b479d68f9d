import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { LIMITS } from '../../input/limits.js';
import { ConnectionError, type Channel, type ChannelEnd } from '../../transport/transport.js';
import type { Activity } from '../session/activity.js';
import type { Content } from '../api/content.js';
import type { Dialect } from './framing.js';
import { ReplyReader, type Part } from './reply-reader.js';

const STDERR_KEPT = 2000;
const PROGRESS_EVERY_MS = 200;
const OUTPUT_WORD = /^(?:out|err)\./;

export interface Upload {
  readonly path: string;
  readonly content: Content;
}

/** What passes between a request and its reply. */
export interface Traffic {
  /** Sent in order, each when the script asks for it. */
  readonly uploads?: readonly Upload[];
  readonly onActivity?: (activity: Activity | null) => void;
  /** Given the parts that hold a running command's output. */
  readonly onOutput?: (part: Part) => void;
}

interface Pending extends Traffic {
  readonly parts: Part[];
  readonly uploads: Upload[];
  resolve(parts: Part[]): void;
  reject(error: unknown): void;
}

/** The shell ended by itself, rather than with its connection. */
export class ShellEnded extends ConnectionError {
  override readonly isLoss = true;

  constructor(
    readonly exitCode: number | null,
    readonly stderr: string,
    /** The end of its output, if it never answered. */
    readonly printed = '',
  ) {
    const how = exitCode === null ? 'was killed' : `ended with exit ${exitCode}`;
    super('shell-failed', `The shell on the host ${how}${stderr ? `: ${stderr}` : '.'}`);
  }
}

/** Requests to one shell, one at a time, each answered by a list of parts. */
export class Shell {
  readonly mark = `tssh${randomBytes(12).toString('hex')}`;
  roundTrips = 0;
  private readonly reader = new ReplyReader(this.mark);
  private readonly gone = new AbortController();
  private pending: Pending | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private received = 0;
  private stderr = '';
  private beforeAnswer: Buffer | undefined = Buffer.of();

  constructor(
    private readonly channel: Channel,
    private readonly dialect: Dialect,
  ) {
    channel.stdout.on('data', (chunk: Buffer) => {
      this.receive(chunk);
    });
    channel.stderr.on('data', (chunk: Buffer) => {
      this.stderr = (this.stderr + chunk.toString()).slice(-STDERR_KEPT);
    });
    // A failed write shows as the channel's end, which says more.
    channel.stdin.on('error', () => undefined);
    void channel.ended.then((end: ChannelEnd) => {
      this.fail(end.error ?? new ShellEnded(end.exitCode, this.stderr.trim(), this.beforeAnswer?.toString()));
    });
    if (dialect.opening) channel.stdin.write(dialect.opening(this.mark));
  }

  get hasEnded(): boolean {
    return this.gone.signal.aborted;
  }

  /** Sends an idle shell a script that prints nothing. */
  whisper(script: string): void {
    const { stdin } = this.channel;
    if (!this.pending && !this.hasEnded && !stdin.writableEnded) stdin.write(this.dialect.aside(script));
  }

  request(script: string, traffic: Traffic = {}): Promise<Part[]> {
    const reply = this.queue.then(
      () =>
        new Promise<Part[]>((resolve, reject) => {
          this.gone.signal.throwIfAborted();
          this.pending = { ...traffic, parts: [], uploads: [...(traffic.uploads ?? [])], resolve, reject };
          this.received = 0;
          this.roundTrips++;
          this.channel.stdin.write(this.dialect.request(script));
        }),
    );
    this.queue = reply.catch(() => undefined);
    return reply;
  }

  /** Ends the shell after a last script, and waits until it has gone, but not for long. */
  async finish(script: string, patienceMs: number): Promise<void> {
    if (!this.gone.signal.aborted) {
      this.channel.stdin.end(this.dialect.farewell(script));
      await once(this.gone.signal, 'abort', { signal: AbortSignal.timeout(patienceMs) }).catch(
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

  /** Fails when the signal aborts, until the function that is returned is called. */
  failWith(signal: AbortSignal | undefined): () => void {
    const drop = (): void => {
      this.fail(signal?.reason);
    };
    if (signal?.aborted) drop();
    signal?.addEventListener('abort', drop, { signal: this.gone.signal });
    return () => signal?.removeEventListener('abort', drop);
  }

  private receive(chunk: Buffer): void {
    this.received += chunk.length;
    if (this.received > LIMITS.hostReplyBytes) {
      const most = LIMITS.hostReplyBytes / 2 ** 20;
      this.fail(new ConnectionError('shell-failed', `The host sent more than ${most} MB in one reply.`));
      return;
    }
    this.beforeAnswer &&= Buffer.concat([this.beforeAnswer, chunk]).subarray(-STDERR_KEPT);
    for (const sent of this.reader.push(chunk)) {
      this.beforeAnswer = undefined;
      const part = this.dialect.decode(sent);
      const { pending } = this;
      if (!pending) return;
      if (part.word === 'send') {
        this.upload(pending.uploads.shift(), pending).catch((error: unknown) => {
          this.fail(error);
        });
      } else if (OUTPUT_WORD.test(part.word)) {
        this.received -= sent.fields[0]?.length ?? 0;
        pending.onOutput?.(part);
      } else if (part.word === 'end') {
        this.pending = undefined;
        pending.resolve(pending.parts);
      } else {
        pending.parts.push(part);
      }
    }
  }

  private async upload(upload: Upload | undefined, { onActivity }: Traffic): Promise<void> {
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
        if (!this.channel.stdin.write(this.dialect.chunk(chunk)))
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
 * The host reads exactly the announced size, and would run a byte more as a command. So a source that
 * changes or vanishes while it is read is cut or padded, and then fails its hash on the host.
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
