import { loadLiveView } from '../live/load.js';
import type { Output } from '../output.js';
import { plainView } from './plain.js';
import { STOPPING_NOTICE, type RunView } from './view.js';

/** The live view on a terminal, and plain lines anywhere else. */
export async function progressView(output: Output): Promise<RunView> {
  return output.live ? (await loadLiveView())(output) : plainView(output);
}

/** Shows no progress, but still says why an interrupt does not end the run at once. */
export function silentView(errors: Output): RunView {
  return {
    onEvent(event) {
      if (event.type === 'run-stopping') errors.print([[STOPPING_NOTICE]]);
    },
    suspend: (work) => work(),
    close: () => undefined,
  };
}
