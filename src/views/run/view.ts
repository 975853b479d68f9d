import type { Emit } from '../../engine/events/events.js';

/** Shows a run's progress. The summary is printed after the view has closed. */
export interface RunView {
  readonly onEvent: Emit;
  /** Run options that this view needs, even if no flag asks for them. */
  readonly wants?: { readonly liveOutput: boolean; readonly diff: boolean };
  /** Hides the view and releases stdin while `work` runs, so that `work` can prompt the user. */
  suspend<T>(work: () => Promise<T>): Promise<T>;
  /** Restores the terminal. It is always called, even if the run never started. */
  close(): Promise<void> | undefined;
}

export const STOPPING_NOTICE = 'Stopping once the running steps end. Interrupt again to leave them running.';

export const runTitle = (dryRun: boolean): string => (dryRun ? 'Dry run on' : 'Applying to');
