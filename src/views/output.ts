import { fstatSync, writeFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { jsonPieces } from './text/json-pieces.js';
import { paint, type Line } from './text/line.js';
import type { PrintableBytes } from './text/output-buffer.js';
import { printable } from './text/printable.js';

/**
 * Wraps stdout or stderr, and all printing goes through it. Writing never throws, so a closed pipe cannot stop a
 * run.
 */
export interface Output {
  readonly stream: NodeJS.WriteStream;
  /** True if the stream is a terminal that can move its cursor, as the live view needs. */
  readonly live: boolean;
  readonly colour: boolean;
  print(lines: readonly Line[]): void;
  printBytes(bytes: PrintableBytes): void;
  /** Prints a text with its line ends as they are. Other control characters are escaped. */
  printText(text: string): void;
  printJson(document: unknown): void;
  /**
   * Waits until everything is written, and returns the first write error. EPIPE is not reported, because it only
   * means that the reader has gone, as with `| head`.
   */
  flush(): Promise<Error | undefined>;
}

export function openOutput(stream: NodeJS.WriteStream & { fd: number }, env: NodeJS.ProcessEnv): Output {
  const live = isatty(stream.fd) && env['TERM'] !== 'dumb';
  const colour = live && !env['NO_COLOR'];
  let failure: NodeJS.ErrnoException | undefined;
  let written = Promise.resolve();

  const noteFailure = (error?: Error | null): void => {
    failure ??= error ?? undefined;
  };
  stream.on('error', noteFailure);

  // Node's stream for a file ignores a short write, which is how a disk that fills up first shows.
  const isFile = fstatSync(stream.fd).isFile();
  const write = (text: string | PrintableBytes): void => {
    if (failure || text.length === 0) return;
    try {
      if (isFile) writeFileSync(stream.fd, text);
      else
        written = new Promise<Error | null | undefined>((done) => stream.write(text, done)).then(noteFailure);
    } catch (error) {
      noteFailure(error as Error);
    }
  };

  return {
    stream,
    live,
    colour,
    print: (lines) => write(lines.map((line) => `${paint(line, colour)}\n`).join('')),
    printBytes: write,
    printText: (text) =>
      write(
        text
          .split(/(\r?\n)/)
          .map((part, index) => (index % 2 ? part : printable(part)))
          .join(''),
      ),
    printJson(document) {
      for (const piece of jsonPieces(document)) write(piece);
    },
    async flush() {
      await written;
      return failure?.code === 'EPIPE' ? undefined : failure;
    },
  };
}
