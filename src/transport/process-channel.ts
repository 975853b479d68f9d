import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { PassThrough, Writable, type Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { ConnectionError, type Channel, type ChannelEnd } from './transport.js';

/** Wraps a child process as a Channel. `endOf` interprets its exit code. */
export function channelOf(
  child: ChildProcessWithoutNullStreams,
  endOf: (exitCode: number | null) => ChannelEnd,
): Channel {
  const [stdout, stderr] = [outputOf(child.stdout), outputOf(child.stderr)];
  let closedByUs: ChannelEnd | undefined;
  let release = (): void => undefined;
  const outcome = new Promise<ChannelEnd>((resolve) => {
    release = () => resolve(closedByUs ?? endOf(child.exitCode));
    child.once('close', release);
  });
  const delivered = Promise.allSettled([finished(stdout), finished(stderr)]);
  return {
    stdin: inputOf(child.stdin),
    stdout,
    stderr,
    ended: Promise.all([outcome, delivered]).then(([end]) => end),
    close() {
      const error = new ConnectionError('connection-lost', 'The connection was closed by tssh.');
      if (child.exitCode === null) closedByUs = { exitCode: null, error };
      // The signal fails for a shell that has become root. That one exits when its stdin closes.
      child.on('error', () => undefined).kill('SIGHUP');
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
      child.unref();
      release();
      return Promise.resolve();
    },
  };
}

function outputOf(pipe: Readable): Readable {
  const output = pipe.pipe(new PassThrough());
  if (pipe.closed) output.end();
  pipe.once('close', () => output.end());
  // If the reader stops early, keep draining the pipe, or the command would block and stall its other stream.
  output.once('close', () => pipe.resume());
  return output;
}

/** Wraps the command's stdin, so that writes after the command has exited are dropped without an error. */
function inputOf(pipe: Writable): Writable {
  pipe.on('error', () => undefined);
  return new Writable({
    write(chunk: Buffer, _encoding, callback): void {
      pipe.write(chunk, () => callback());
    },
    final(callback): void {
      pipe.end();
      callback();
    },
  });
}
