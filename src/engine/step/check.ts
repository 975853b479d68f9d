import type { Step } from '../../compile/model/plan.js';
import { HostError, type ProbeQuery } from '../../platform/api/probe.js';
import { isFatal } from '../../platform/session/errors.js';
import { cannot, right, type Verdict } from '../../resources/api/verdict.js';
import { hasReadOtherHost, MissingOnOtherHost } from '../../resources/files/source/other-host.js';
import type { HostAccess } from '../access/host-access.js';

export interface CheckResult {
  readonly verdict: Verdict;
  /** What the state function read to reach its verdict. */
  readonly queries: readonly ProbeQuery[];
  /** The verdict is `cannot` because a `host://` source is missing. */
  readonly lacksSource?: boolean;
  /** The verdict rests on a `host://` source, which a dry run sees without the changes that are planned there. */
  readonly readOtherHost?: boolean;
}

/** The two methods of a state function that give a verdict. */
export type Method = 'check' | 'react';

/** Calls a step's state function. An error in it becomes a verdict, so that it fails that step alone. */
export async function runCheck(
  step: Step,
  method: Method,
  access: HostAccess,
  isPrefetch = false,
): Promise<CheckResult> {
  const { host, queries } = access.track();
  const view = step.revertMs === undefined ? host : { underRevertTimer: true, ...host };
  try {
    const verdict = await step.definition[method]?.(
      step.args,
      isPrefetch ? { lookingAhead: true, ...view } : view,
    );
    return {
      verdict: verdict ?? right('it has no reaction'),
      queries,
      readOtherHost: hasReadOtherHost(view),
    };
  } catch (error) {
    return {
      verdict: cannot(explain(step, error)),
      queries,
      lacksSource: error instanceof MissingOnOtherHost,
    };
  }
}

/** The comment for an error that a step met. Rethrows an error that ends the whole host's run. */
export function explain(step: Step, error: unknown): string {
  if (isFatal(error)) throw error;
  if (error instanceof HostError) return error.message;
  return `${step.function} met an error: ${error instanceof Error ? error.message : String(error)}`;
}
