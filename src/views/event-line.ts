import type { RunEvent } from '../engine/events/events.js';
import { printableJson } from './text/printable.js';

/** Formats an event as one JSON line of `--events`, with the current time added. */
export const eventLine = (event: RunEvent): string =>
  printableJson({ time: new Date().toISOString(), ...event }, 0);
