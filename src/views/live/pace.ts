/** The shortest time between two frames. */
export const FRAME_MS = 100;
const LONGEST_PAUSE_MS = 2000;
/** Milliseconds of pause for each millisecond spent drawing, when the event loop is idle and when it is busy. */
const PAUSE_PER_MS = { idle: 5, busy: 40 };
/** The event loop utilisation from which a run counts as fully busy. */
const BUSY_SHARE = 0.3;

/**
 * Returns a function that computes the pause after a frame. Drawing competes with the run for CPU, so the busier
 * the run is, the longer the pause.
 */
export function pacer(): (drawnMs: number) => number {
  let before = performance.eventLoopUtilization();
  return (drawnMs) => {
    const busy = Math.min(1, performance.eventLoopUtilization(before).utilization / BUSY_SHARE) || 0;
    before = performance.eventLoopUtilization();
    const pause = drawnMs * (PAUSE_PER_MS.idle + busy * (PAUSE_PER_MS.busy - PAUSE_PER_MS.idle));
    return Math.min(LONGEST_PAUSE_MS, Math.max(FRAME_MS, pause));
  };
}
