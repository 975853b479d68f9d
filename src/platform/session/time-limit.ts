import { HostError } from '../api/probe.js';
import type { Connection } from './connection.js';
import type { Request } from './request.js';

// The host ends a command at its timeout. It cannot end its own shell's work, such as a read on a hung mount. For
// that the controller drops the connection, and the next one ends the old shell.

/** A step that has used up its time may still read what became of its change. */
const SHORTEST_LIMIT_MS = 2000;

/** How long after a timeout the host may take to end a command's processes and report. */
export const ENDING_MS = 12_000;

/** The host did not answer a request within the step's timeout. */
export class Stalled extends HostError {
  constructor() {
    super(
      'timed out while waiting for the host. A read or write may have stalled there, as on a hung mount.',
    );
  }
}

/** How long to wait for the reply to a request, if it has a time limit. */
export function stallLimitMs({ operations, limitMs }: Request): number | undefined {
  if (limitMs === undefined) return undefined;
  const hasCommands = operations.some(
    (operation) => operation.kind === 'run' || (operation.kind === 'write' && operation.checkCommand),
  );
  return hasCommands ? limitMs + ENDING_MS : Math.max(limitMs, SHORTEST_LIMIT_MS);
}

/** Runs `work`, and drops the connection with `Stalled` if that takes longer than `limitMs`. */
export async function dropIfStalled<Result>(
  connection: Connection,
  limitMs: number | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  if (limitMs === undefined) return work();
  let dropping: NodeJS.Immediate | undefined;
  // A busy controller runs timers before it reads its sockets. `setImmediate` lets a reply that has arrived win.
  const expire = (): void => {
    dropping = setImmediate(() => connection.drop(new Stalled()));
  };
  const timer = setTimeout(expire, Math.min(limitMs, 2 ** 31 - 1));
  try {
    return await work();
  } finally {
    clearTimeout(timer);
    clearImmediate(dropping);
  }
}
