import { readFileSync } from 'node:fs';

/** File descriptors kept back for Node itself, the view, the job record and source files. */
const RESERVED = 48;
/** File descriptors that one host needs: three pipes to its ssh process, and a file that is being uploaded. */
const FOR_A_HOST = 4;

/** How many hosts fit under the open-file limit, which Node has already raised as far as it may. */
export function mostHostsAtOnce(): number {
  try {
    const limit = /^Max open files +(\d+)/m.exec(readFileSync('/proc/self/limits', 'utf8'))?.[1];
    return Math.max(1, Math.floor((Number(limit ?? Infinity) - RESERVED) / FOR_A_HOST));
  } catch {
    // Outside Linux, finding the limit would take a child process, which is not worth it.
    return Infinity;
  }
}
