import { setMaxListeners } from 'node:events';
import { LockedError } from './lock.js';
import { ConnectionError } from '../../transport/transport.js';

/** The operator has stopped the run before this work was done. */
export class Abandoned extends Error {
  override readonly name = 'Abandoned';

  constructor() {
    super('The run was interrupted.');
  }
}

export type Fatal = ConnectionError | LockedError | Abandoned;

/** Whether an error ends a host's run, rather than one step. */
export const isFatal = (error: unknown): error is Fatal =>
  error instanceof ConnectionError || error instanceof LockedError || error instanceof Abandoned;

/**
 * Returns a signal that aborts when any of these does. Its reason is always `Abandoned`, which `isFatal`
 * recognises.
 */
export function abandonedWith(...signals: readonly (AbortSignal | undefined)[]): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => {
    controller.abort(new Abandoned());
  };
  for (const signal of signals) {
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort, { once: true });
  }
  // Every running host adds a listener, so turn off Node's warning about too many.
  setMaxListeners(0, controller.signal);
  return controller.signal;
}
