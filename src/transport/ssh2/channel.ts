import { PassThrough, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { ClientChannel, ExecOptions } from 'ssh2';
import { describeEndpoint } from '../endpoint.js';
import { type Channel, type ChannelEnd, ConnectionError } from '../transport.js';
import type { Ssh2Connection } from './connection.js';
import { peerText } from '../failures.js';

/** Starts `command` on a connection. The connection is closed when the command ends or fails to start. */
export async function startCommand(
  connection: Ssh2Connection,
  command: string,
  forwardAgent: boolean,
): Promise<Channel> {
  const start = (agentForward: boolean): Promise<Channel> =>
    new Promise((resolve, reject) => {
      // The exit may arrive in the same packet as the start, so attach the listeners inside this callback.
      connection.client.exec(command, { agentForward } as ExecOptions, (error, stream) =>
        error ? reject(error) : resolve(adapt(connection, stream)),
      );
    });
  // Like ssh, go on without agent forwarding if the server refuses it.
  const started = start(forwardAgent).catch((error: unknown) => {
    if (error instanceof Error && error.message.includes('agent forwarding')) return start(false);
    throw error;
  });
  try {
    return await connection.whileOpen(started);
  } catch (error) {
    const message =
      `${describeEndpoint(connection.endpoint)} accepted the login but would not start a command ` +
      `(${peerText(error instanceof Error ? error.message : String(error))}). Check that the account may use a shell.`;
    connection.end(new ConnectionError('shell-failed', message));
    throw connection.failure;
  }
}

function adapt(connection: Ssh2Connection, stream: ClientChannel): Channel {
  const stdout = stream.pipe(new PassThrough());
  const stderr = stream.stderr.pipe(new PassThrough());
  // If a reader stops early, keep draining its stream, or it would stall the other one.
  stdout.once('close', () => stream.resume());
  stderr.once('close', () => stream.stderr.resume());

  const outcome = watchOutcome(connection, stream);
  const close = (): Promise<void> => {
    const message = `The connection to ${describeEndpoint(connection.endpoint)} was closed by tssh.`;
    connection.end(new ConnectionError('connection-lost', message));
    return connection.closed;
  };
  const delivered = Promise.allSettled([finished(stdout), finished(stderr)]);
  return {
    stdin: inputOf(stream, outcome),
    stdout,
    stderr,
    ended: Promise.all([outcome, delivered, outcome.then(close)]).then(([end]) => end),
    close,
  };
}

function watchOutcome(connection: Ssh2Connection, stream: ClientChannel): Promise<ChannelEnd> {
  return new Promise((resolve) => {
    let exitCode: number | null = null;
    stream.once('exit', (code: number | null) => (exitCode = code));
    stream.once('close', () => resolve({ exitCode }));
    // When the connection is lost, ssh2 closes the channel as if the command had ended normally. It emits
    // this event first, so the loss is detected here.
    connection.client.once('close', () => {
      const outputComplete = (stream.incoming as { state: string }).state !== 'open';
      const error = connection.failure as ConnectionError;
      resolve(outputComplete && exitCode !== null ? { exitCode } : { exitCode: null, error });
    });
  });
}

/**
 * Wraps the command's stdin, and drops writes after the command has exited. ssh2 would never call them back.
 */
function inputOf(stream: ClientChannel, outcome: Promise<unknown>): Writable {
  let over = false;
  let pending: (() => void) | undefined;
  const release = (): void => {
    const callback = pending;
    pending = undefined;
    callback?.();
  };
  // The only possible error is a write after the end, and `ended` reports why the channel ended.
  stream.on('error', release);
  void outcome.then(() => {
    over = true;
    release();
  });
  return new Writable({
    write(chunk: Buffer, _encoding, callback): void {
      pending = callback;
      if (over || !stream.writable) release();
      else stream.write(chunk, release);
    },
    final(callback): void {
      if (!over) stream.end();
      callback();
    },
  });
}
