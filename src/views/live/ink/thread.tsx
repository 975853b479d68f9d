// The worker thread that painter.ts starts. It renders each picture that it receives with Ink, and posts the text
// back.
import { Writable } from 'node:stream';
import { parentPort } from 'node:worker_threads';
import { render } from 'ink';
import type { Picture } from '../picture.js';
import { Frame } from './frame.js';

export interface Drawing {
  readonly text: string;
  readonly ms: number;
}

let text = '';
const canvas = Object.assign(
  new Writable({
    decodeStrings: false,
    write(frame: string, _encoding, done) {
      text = frame;
      done();
    },
  }),
  { columns: 80 },
);

// With `debug`, Ink writes each frame in full and at once, and does not move the cursor. screen.ts does that.
// eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Ink uses no more of a terminal than this
const ink = render(null, { stdout: canvas as NodeJS.WriteStream, debug: true, patchConsole: false });

parentPort?.on('message', (picture: Picture) => {
  const started = performance.now();
  canvas.columns = picture.columns;
  ink.rerender(<Frame picture={picture} />);
  parentPort?.postMessage({ text, ms: performance.now() - started } satisfies Drawing);
});
