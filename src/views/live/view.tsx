import { Writable } from 'node:stream';
import { render, type Instance } from 'ink';
import type { RunEvent } from '../../engine/events.js';
import type { Output } from '../output.js';
import type { RunView } from '../run/view.js';
import { Frame, FRAME_MS } from './frame.js';
import type { Size } from './layout.js';
import { foldProgress, NO_PROGRESS } from './progress.js';

/** Drawing shares a thread with the run, so a costly frame is followed by a longer pause. */
const PAUSE_PER_DRAWN_MS = 8;
const LONGEST_PAUSE_MS = 500;

/** Draws at its own pace however fast events come, and leaves the screen empty for the summary. */
export function liveView({ stream, colour }: Output): RunView {
  const pending: RunEvent[] = [];
  let progress = NO_PROGRESS;
  let ink: Instance | undefined;
  let timer: NodeJS.Timeout | undefined;

  let startedAt: number | undefined;
  let suspensions = 0;

  function hide(): void {
    clearTimeout(timer);
    ink?.rerender(null);
    ink?.unmount();
    ink = undefined;
  }

  function draw(): void {
    if (startedAt === undefined || suspensions > 0) return;
    const now = performance.now();
    progress = foldProgress(progress, pending.splice(0));
    const frame = (
      <Frame progress={progress} elapsedMs={now - startedAt} size={sizeOf(stream)} colour={colour} />
    );
    if (ink) ink.rerender(frame);
    else ink = render(frame, { stdout: withoutHeight(stream), exitOnCtrlC: false, patchConsole: false });
    const pause = Math.min(LONGEST_PAUSE_MS, (performance.now() - now) * PAUSE_PER_DRAWN_MS);
    timer = setTimeout(draw, Math.max(FRAME_MS, pause));
  }

  return {
    onEvent(event) {
      pending.push(event);
      if (event.type !== 'run-started') return;
      startedAt = performance.now();
      draw();
    },
    async suspend(work) {
      suspensions += 1;
      hide();
      try {
        return await work();
      } finally {
        suspensions -= 1;
        draw();
      }
    },
    close() {
      startedAt = undefined;
      hide();
    },
  };
}

/** A terminal that was never given a size reports 0. */
const sizeOf = ({ columns, rows }: NodeJS.WriteStream): Size => ({
  columns: columns || 80,
  rows: rows || 24,
});

/** Ink wipes the scrollback when a window shrinks below its last frame. Frames fit by themselves. */
function withoutHeight(terminal: NodeJS.WriteStream): NodeJS.WriteStream {
  const screen = new Writable({
    write(chunk: Buffer, _encoding, done) {
      terminal.write(chunk);
      done();
    },
  });
  // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Ink uses no more of a terminal than this
  return Object.defineProperties(screen as NodeJS.WriteStream, {
    isTTY: { value: true },
    columns: { get: () => sizeOf(terminal).columns },
  });
}
