import type { Emit } from '../../engine/events/events.js';

/** Shows a run while it goes. The summary follows once the view is closed. */
export interface RunView {
  readonly onEvent: Emit;
  /** What the run should find out for this view alone. */
  readonly wants?: { readonly liveOutput: boolean; readonly diff: boolean };
  /** Takes the view off the screen and lets go of stdin while `work` runs, as a prompt needs. */
  suspend<T>(work: () => Promise<T>): Promise<T>;
  /** Gives the terminal back. Called on every path, also when the run never started. */
  close(): Promise<void> | undefined;
}

export const STOPPING_NOTICE = 'Stopping once the running steps end. Interrupt again to leave them running.';

export const runTitle = (dryRun: boolean): string => (dryRun ? 'Dry run on' : 'Applying to');
