import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Masker } from '../secrets/index.js';
import { traces, type Trace } from '../transport/trace.js';
import type { Output } from '../views/output.js';

let stopPrinting: (() => void) | undefined;

/** Prints the traces up to `level`, for `-v` and `-vv`. A later call takes the place of an earlier one. */
export function printTraces(level: number, secrets: Masker, stderr: Output): void {
  const print = (message: unknown): void => {
    const { host, text, level: needed } = message as Trace;
    if (needed > level) return;
    const lines = secrets.mask(text).trimEnd().split('\n');
    stderr.print(lines.map((line, index) => [`${host}: ${index > 0 ? '  ' : ''}${line}`]));
  };
  stopPrinting?.();
  subscribe(traces.name, print);
  stopPrinting = () => unsubscribe(traces.name, print);
}
