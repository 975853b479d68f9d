import type { Step } from '../../compile/model/plan.js';
import { HostError } from '../../platform/api/probe.js';
import { cannot, right, type Verdict } from '../../resources/api/verdict.js';
import { isFatal } from '../../platform/session/errors.js';
import type { TrackedHost, HostAccess } from '../access/host-access.js';

export interface CheckResult {
  readonly verdict: Verdict;
  readonly reading: TrackedHost;
}

export type Purpose = 'check' | 'react';

/** Calls a step's state function. Whatever goes wrong in it fails that step alone. */
export async function runCheck(
  step: Step,
  purpose: Purpose,
  bench: HostAccess,
  lookingAhead = false,
): Promise<CheckResult> {
  const reading = bench.track();
  try {
    const verdict = await step.definition[purpose]?.(
      step.args,
      lookingAhead ? { lookingAhead, ...reading.host } : reading.host,
    );
    return { verdict: verdict ?? right('it has no reaction'), reading };
  } catch (error) {
    return { verdict: cannot(explain(step, error)), reading };
  }
}

/** The comment for an error that a step met. Throws those that end the whole host. */
export function explain(step: Step, error: unknown): string {
  if (isFatal(error)) throw error;
  if (error instanceof HostError) return error.message;
  return `${step.function} met an error: ${error instanceof Error ? error.message : String(error)}`;
}
