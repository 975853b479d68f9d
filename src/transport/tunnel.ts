import { spawn } from 'node:child_process';
import { Duplex, type Readable, type Writable } from 'node:stream';
import type { Endpoint } from './endpoint.js';
import { peerText } from './failures.js';
import { systemReason } from '../input/system-error.js';
import { textTail } from './text-tail.js';
import type { ConnectionError } from './transport.js';

const STDERR_KEPT = 200;

/** The streams to an SSH server that is reached through a jump host or a ProxyCommand. */
export interface TunnelStreams {
  readonly input: Writable;
  readonly output: Readable;
  /**
   * Resolves after the last output: with undefined if the server closed the connection, or else with the
   * error.
   */
  readonly ended: Promise<ConnectionError | undefined>;
  close(): void;
}

export type OpenTunnel = (endpoint: Endpoint) => Promise<TunnelStreams>;

/**
 * Makes TunnelStreams behave like a socket for ssh2: it exists at once, emits `connect` later, and always
 * closes when destroyed.
 */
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
    // Ignore a failed write: `ended` reports the failure with a better reason.
    if (this.#streams?.input.writable) this.#streams.input.write(chunk, () => done());
    else done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#streams?.close();
    done(error);
  }
}

/**
 * Runs a program that carries the connection on its stdin and stdout. If it fails, `failure` builds the error
 * from the end of its stderr.
 */
export function programStreams(
  argv: readonly [string, ...string[]],
  failure: (said: string) => ConnectionError,
): TunnelStreams {
  const [program, ...args] = argv;
  // Detach it from the terminal. Otherwise the first Ctrl-C would kill the steps that tssh lets finish.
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
      // ssh ends its ProxyCommand with SIGHUP too.
      child.kill('SIGHUP');
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
      child.unref();
    },
  };
}
