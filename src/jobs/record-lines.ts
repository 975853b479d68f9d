import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';

const NEWLINE = 0x0a;
const FIRST_READ_BYTES = 4096;

/**
 * Yields a file's complete lines. Text after the last newline is skipped, because it is still being written or its
 * writer was killed.
 */
export function* wholeLines(path: string): Generator<string> {
  const bytes = readFileSync(path);
  for (let start = 0, end; (end = bytes.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
    yield bytes.toString('utf8', start, end);
  }
}

/** Reads a file's first and last line, and not what lies between. An incomplete line is returned as ''. */
export function outerLines(path: string): { first: string; last: string } {
  const descriptor = openSync(path, 'r');
  try {
    const { size } = fstatSync(descriptor);
    const read = (edge: 'start' | 'end', length = FIRST_READ_BYTES): Buffer => {
      const bytes = Buffer.alloc(Math.min(length, size));
      readSync(descriptor, bytes, 0, bytes.length, edge === 'start' ? 0 : size - bytes.length);
      return length >= size || bytes.subarray(0, -1).includes(NEWLINE) ? bytes : read(edge, length * 8);
    };
    const [head, tail] = [read('start'), read('end')];
    return {
      first: head.toString('utf8', 0, Math.max(0, head.indexOf(NEWLINE))),
      last: tail.at(-1) === NEWLINE ? tail.toString('utf8', tail.lastIndexOf(NEWLINE, -2) + 1) : '',
    };
  } finally {
    closeSync(descriptor);
  }
}
