import { constants } from 'node:os';
import type { Failure } from '../engine/events/events.js';
import { EXIT, internalFailure } from './result.js';

/** Why a command was cut short, and the exit code for that reason. */
interface Interruption {
  readonly error: Failure;
  readonly exitCode: number;
}

export interface Interrupts {
  /** Aborted by the first signal: start nothing new. */
  readonly stop: AbortSignal;
  /** Aborted by the second signal: stop waiting for running steps. */
  readonly abandon: AbortSignal;
  /** Resolves `GRACE_MS` after `abandon`. The CLI then exits even if the command has not returned its report. */
  readonly graceExpired: Promise<Interruption>;
  /** Aborts both `stop` and `abandon` once the process has run for `ms`. This implements `--timeout`. */
  setDeadline(ms: number): void;
  /** The first interruption, if there was one. */
  cause(): Interruption | undefined;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const SIGNAL_EXIT_BASE = 128;
const GRACE_MS = 5000;

/**
 * Turns signals into `stop` and `abandon`. An uncaught exception aborts both instead of crashing the process, so
 * that the work done so far is still reported.
 */
export function watchInterrupts(): Interrupts {
  const stop = new AbortController();
  const abandon = new AbortController();
  let first: Interruption | undefined;

  let giveUp: (interruption: Interruption) => void;
  const graceExpired = new Promise<Interruption>((resolve) => (giveUp = resolve));

  function escalate(interruption: Interruption): void {
    first ??= interruption;
    if (stop.signal.aborted) {
      abandon.abort();
      setTimeout(giveUp, GRACE_MS, first);
    }
    // The engine copies the abort reason into the report, and so into the job's record.
    stop.abort(Object.assign(new Error(), first.error));
  }
  function endNow(interruption: Interruption): void {
    // Abort `abandon` before `stop`, or the view would announce that it waits for the running steps.
    abandon.abort();
    escalate(interruption);
    escalate(interruption);
  }

  for (const signal of SIGNALS) {
    const error = { code: 'interrupted', message: `Interrupted by ${signal}.` };
    process.on(signal, () => escalate({ error, exitCode: SIGNAL_EXIT_BASE + constants.signals[signal] }));
  }
  process.on('uncaughtException', (thrown) =>
    endNow({ error: internalFailure(thrown), exitCode: EXIT.failed }),
  );

  function setDeadline(ms: number): void {
    const message = `Stopped by --timeout after ${ms / 1000}s. Commands that had started go on to their end.`;
    const timeout = { error: { code: 'timeout', message }, exitCode: EXIT.timeout };
    setTimeout(endNow, Math.max(0, ms - performance.now()), timeout);
  }

  return { stop: stop.signal, abandon: abandon.signal, graceExpired, setDeadline, cause: () => first };
}
