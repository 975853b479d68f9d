import { untilAborted } from '../../transport/until-aborted.js';
import type { OutputLines } from './output-lines.js';

/** A view's lines take many times the memory of their bytes, so an event holds no more than this. */
const PIECE_BYTES = 64 * 1024;

interface Reader {
  readonly outputDrained?: () => Promise<unknown>;
  readonly abandon?: AbortSignal;
}

/** Passes one host's output on in order, a piece at a time, and waits for the reader after each piece. */
export class OutputPacer {
  /** Resolves once all the output so far has been passed on. */
  passed = Promise.resolve();

  constructor(private readonly reader: Reader) {}

  pass(bytes: Buffer, lines: OutputLines): Promise<void> {
    const { outputDrained, abandon = new AbortController().signal } = this.reader;
    return (this.passed = this.passed.then(async () => {
      for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
        lines.add(bytes.subarray(start, start + PIECE_BYTES));
        if (outputDrained) await untilAborted(outputDrained(), abandon).catch(() => undefined);
      }
    }));
  }
}
