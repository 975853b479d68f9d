import { render, type Instance } from 'ink';
import type { ReactElement } from 'react';
import type { RunEvent } from '../../engine/events.js';
import type { Output } from '../output.js';
import type { RunView } from '../run/view.js';
import { Frame, FRAME_MS } from './frame.js';
import { foldProgress, NO_PROGRESS } from './progress.js';

/** Draws at a steady rate however fast events come, and leaves the screen empty for the summary. */
export function liveView({ stream, colour }: Output): RunView {
  const pending: RunEvent[] = [];
  let progress = NO_PROGRESS;
  let startedAt = 0;
  let ink: Instance | undefined;
  let timer: NodeJS.Timeout | undefined;

  function nextFrame(): ReactElement {
    progress = foldProgress(progress, pending.splice(0));
    // A terminal that was never given a size reports 0.
    const size = { columns: stream.columns || 80, rows: stream.rows || 24 };
    return (
      <Frame progress={progress} elapsedMs={performance.now() - startedAt} size={size} colour={colour} />
    );
  }

  const draw = (): void => ink?.rerender(nextFrame());

  return {
    onEvent(event) {
      pending.push(event);
      if (event.type !== 'run-started') return;
      startedAt = performance.now();
      ink = render(nextFrame(), { stdout: stream, exitOnCtrlC: false, patchConsole: false });
      timer = setInterval(draw, FRAME_MS);
      // Ahead of Ink's own listener, which would redraw a frame made for the old size.
      stream.prependListener('resize', draw);
    },
    close() {
      clearInterval(timer);
      stream.off('resize', draw);
      ink?.rerender(null);
      ink?.unmount();
      ink = undefined;
    },
  };
}
