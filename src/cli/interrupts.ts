import { constants } from 'node:os';
import type { Failure } from '../engine/events/events.js';
import { EXIT, internalFailure } from './result.js';

export interface Interruption {
  readonly error: Failure;
  readonly exitCode: number;
}

export interface Interrupts {
  /** Start nothing new. */
  readonly stop: AbortSignal;
  /** Stop waiting for what is running. */
  readonly abandon: AbortSignal;
  /** Settles when a command that was abandoned has had its time to report. */
  readonly graceExpired: Promise<Interruption>;
  /** Interrupts as two signals do, once the process has run for this long. */
  setDeadline(ms: number): void;
  /** The first interruption, if there was one. */
  cause(): Interruption | undefined;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const SIGNAL_EXIT_BASE = 128;
const GRACE_MS = 5000;

/** An exception that nothing caught ends a run as two signals do, so that what was done is still reported. */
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
    // The reason goes into the report, and so into the job's record.
    stop.abort(Object.assign(new Error(), first.error));
  }
  function endNow(interruption: Interruption): void {
    // First, so that the run does not announce a wait for its running steps.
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
