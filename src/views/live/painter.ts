import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Drawing } from './ink/thread.js';
import type { Picture } from './picture.js';

export interface Painter {
  /** One picture at a time. Rejects if the thread has failed. */
  draw(picture: Picture): Promise<Drawing>;
  close(): void;
}

/** Ink remembers every text that it has measured, so a long run gets a new thread now and then. */
const FRAMES_A_THREAD = 5000;

/** Left to itself, V8 lets a thread's garbage grow to twice what this takes. A frame needs a fraction of it. */
const HEAP = { maxYoungGenerationSizeMb: 6, maxOldGenerationSizeMb: 256 };

/** Ink loads and draws on a thread of its own, so that neither holds up a connection. */
export function startPainter(colour: boolean): Painter {
  let failure: Error | undefined;
  let frames = 0;
  let thread = start();

  function start(): Worker {
    // None of our environment: with CI set Ink would draw nothing, and with DEV it would look for a debugger.
    const env = { FORCE_COLOR: colour ? '1' : '0' };
    const worker = new Worker(new URL('view-thread.mjs', import.meta.url), { env, resourceLimits: HEAP });
    return worker.on('error', (error) => (failure = error));
  }

  return {
    async draw(picture) {
      if (failure) throw failure;
      if (++frames % FRAMES_A_THREAD === 0) {
        void thread.terminate();
        thread = start();
      }
      thread.postMessage(picture);
      const [drawing] = (await once(thread, 'message')) as [Drawing];
      return drawing;
    },
    close: () => void thread.terminate(),
  };
}
