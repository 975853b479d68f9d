import type { Output } from '../output.js';
import { plainView } from './plain.js';
import { STOPPING_NOTICE, type RunView } from './view.js';

/** Returns the live view if `output` is a terminal, and the plain view otherwise, or beside the lines of `-v`. */
export async function progressView(
  output: Output,
  abandon?: AbortSignal,
  isVerbose = false,
): Promise<RunView> {
  if (!output.live || isVerbose) return plainView(output);
  const { LiveView } = await import('../live/view.js');
  return new LiveView(output, abandon);
}

/** The view for `--quiet` and JSON output. It only explains why an interrupt does not end the run at once. */
export function silentView(errors: Output): RunView {
  return {
    onEvent(event) {
      if (event.type === 'run-stopping') errors.print([[STOPPING_NOTICE]]);
    },
    suspend: (work) => work(),
    close: () => undefined,
  };
}
