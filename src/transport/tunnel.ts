import { spawn } from 'node:child_process';
import { Duplex, type Readable, type Writable } from 'node:stream';
import type { Endpoint } from './endpoint.js';
import { peerText } from './failures.js';
import { systemReason } from '../input/system-error.js';
import { textTail } from './text-tail.js';
import type { ConnectionError } from './transport.js';

const STDERR_KEPT = 200;

/** A way to an SSH server that is not a socket of our own. */
export interface TunnelStreams {
  readonly input: Writable;
  readonly output: Readable;
  /** Settles after the last output, with an error unless it was the server that hung up. */
  readonly ended: Promise<ConnectionError | undefined>;
  close(): void;
}

export type OpenTunnel = (endpoint: Endpoint) => Promise<TunnelStreams>;

/** A link that behaves as a socket does: it is there at once, connects later, and always closes when destroyed. */
export class Tunnel extends Duplex {
  connecting = true;
  bytesRead = 0;
  #streams: TunnelStreams | undefined;

  constructor(opening: Promise<TunnelStreams>) {
    super({ allowHalfOpen: false });
    opening.then(
      (streams) => this.#attach(streams),
      (error: unknown) => this.destroy(error as Error),
    );
  }

  #attach(streams: TunnelStreams): void {
    if (this.destroyed) {
      streams.close();
      return;
    }
    this.#streams = streams;
    this.connecting = false;
    streams.input.on('error', () => undefined);
    streams.output.on('data', (chunk: Buffer) => {
      this.bytesRead += chunk.length;
      if (!this.destroyed && !this.push(chunk)) streams.output.pause();
    });
    void streams.ended.then((error) => (error ? this.destroy(error) : this.push(null)));
    this.emit('connect');
  }

  override _read(): void {
    this.#streams?.output.resume();
  }

  override _write(chunk: Buffer, _encoding: BufferEncoding, done: () => void): void {
    // A write that fails shows as the link's end, which says more.
    if (this.#streams?.input.writable) this.#streams.input.write(chunk, () => done());
    else done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#streams?.close();
    done(error);
  }
}

/** A program that carries the connection on its standard input and output. `failure` gets the end of its errors. */
export function programStreams(
  argv: readonly [string, ...string[]],
  failure: (said: string) => ConnectionError,
): TunnelStreams {
  const [program, ...args] = argv;
  // In a session of its own, or the first Ctrl-C would cut the steps that the run then waits for.
  const child = spawn(program, args, { detached: true });
  const stderr = textTail(STDERR_KEPT);
  child.stderr.on('data', stderr.append);
  return {
    input: child.stdin,
    output: child.stdout,
    ended: new Promise((resolve) => {
      child.on('error', (error) => resolve(failure(systemReason(error))));
      child.once('close', (code, signal) =>
        resolve(
          code === 0 ? undefined : failure(peerText(stderr.text) || (signal ?? `exit ${String(code)}`)),
        ),
      );
    }),
    close() {
      // As ssh does to its proxy.
      child.kill('SIGHUP');
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
      child.unref();
    },
  };
}
