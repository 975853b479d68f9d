import type { RunEvent } from '../engine/events/events.js';
import { printableJson } from './text/printable.js';

/** One line of `--events`. */
export const eventLine = (event: RunEvent): string =>
  printableJson({ time: new Date().toISOString(), ...event }, 0);
