import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Drawing } from './ink/thread.js';
import type { Picture } from './picture.js';

export interface Painter {
  /** Renders a picture to text. Wait for each call before the next. Rejects if the thread has failed. */
  draw(picture: Picture): Promise<Drawing>;
  close(): void;
}

/**
 * The thread is replaced after this many frames, because Ink caches every text that it measures, without limit.
 */
const FRAMES_A_THREAD = 5000;

/** Heap limits for the thread. Without them V8 lets garbage double its memory, and a frame needs far less. */
const HEAP = { maxYoungGenerationSizeMb: 6, maxOldGenerationSizeMb: 256 };

/** Starts Ink in a worker thread, so that loading it and rendering never block the SSH connections. */
export function startPainter(colour: boolean): Painter {
  let failure: Error | undefined;
  let frames = 0;
  let thread = start();

  function start(): Worker {
    // The thread does not inherit the environment: with CI set Ink draws nothing, and with DEV it looks for a
    // debugger.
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
