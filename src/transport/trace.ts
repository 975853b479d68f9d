import { channel } from 'node:diagnostics_channel';

/** One line of `-v` or `-vv`. Its text is not masked yet. */
export interface Trace {
  readonly level: 1 | 2;
  readonly host: string;
  readonly text: string;
}

/** A channel, so that the transports and sessions need not be handed a logger. */
export const traces = channel('tssh:trace');

/** `text` is called only if someone listens. */
export function trace(level: Trace['level'], host: string, text: () => string): void {
  if (traces.hasSubscribers) traces.publish({ level, host, text: text() } satisfies Trace);
}
