import { HostError } from '../../../platform/api/probe.js';
import { isFatal } from '../../../platform/session/errors.js';

/** The result of one check. A `warning` limits what tssh can do on the host. With `failed`, runs would fail. */
export interface Finding {
  readonly check: string;
  readonly status: 'ok' | 'warning' | 'failed';
  readonly detail: string;
  /** What to do about it, unless `detail` says so. */
  readonly advice?: string;
}

export type Result = Omit<Finding, 'check'>;

export const ok = (detail: string): Result => ({ status: 'ok', detail });
export const warning = (detail: string, advice?: string): Result => ({ status: 'warning', detail, advice });
export const failed = (detail: string, advice?: string): Result => ({ status: 'failed', detail, advice });

/** Runs one check. If the host refuses it or is lost, that is its result, so the other findings are kept. */
export async function findingOf(
  check: string,
  run: () => Promise<Result>,
  ifRefused = failed,
): Promise<Finding> {
  try {
    return { check, ...(await run()) };
  } catch (error) {
    if (error instanceof HostError) return { check, ...ifRefused(error.message) };
    if (isFatal(error)) return { check, ...failed(error.message) };
    throw error;
  }
}
