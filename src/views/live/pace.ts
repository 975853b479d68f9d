export const FRAME_MS = 100;
const LONGEST_PAUSE_MS = 2000;
/** The pause for each millisecond of drawing: while the run only waits for its hosts, and while it has work. */
const PAUSE_PER_MS = { idle: 5, busy: 40 };
/** A run that works for this share of the time counts as busy. */
const BUSY_SHARE = 0.3;

/** Gives the pause after a frame. Drawing shares the processors with the run, and gives way when they are needed. */
export function pacer(): (drawnMs: number) => number {
  let before = performance.eventLoopUtilization();
  return (drawnMs) => {
    const busy = Math.min(1, performance.eventLoopUtilization(before).utilization / BUSY_SHARE) || 0;
    before = performance.eventLoopUtilization();
    const pause = drawnMs * (PAUSE_PER_MS.idle + busy * (PAUSE_PER_MS.busy - PAUSE_PER_MS.idle));
    return Math.min(LONGEST_PAUSE_MS, Math.max(FRAME_MS, pause));
  };
}
