import type { Step, StepKey } from '../../compile/model/plan.js';
import type { HostAccess } from '../access/host-access.js';
import type { CrossHost } from '../host/cross-host.js';
import type { TargetResult } from '../step/requisites.js';

/** Follows one host's step loop from the outside, through its contact with the other hosts. */
export class Observer {
  /** Of the steps that have finished, and of the waits that have ended. */
  readonly results = new Map<StepKey, TargetResult & { readonly comment?: string }>();
  /** The steps and listeners that have had their turn. */
  readonly finished: Step[] = [];
  /** The steps that had a pending reaction from an earlier run. */
  readonly late = new Set<StepKey>();
  /** The `run_once` steps that fell to another host. */
  readonly adopted = new Set<StepKey>();
  readonly crossHost: CrossHost;

  constructor(inner: CrossHost) {
    this.crossHost = {
      ...inner,
      waitFor: async (step, own) => {
        const results = await inner.waitFor(step, own);
        for (const [key, result] of results) this.results.set(key, result);
        return results;
      },
      route: (step, own, run) => {
        if (own.pending.of(step) === 'earlier-run') this.late.add(step.key);
        if (step.runOnce) this.adopted.add(step.key);
        return inner.route(step, own, (access: HostAccess) => {
          this.adopted.delete(step.key);
          return run(access);
        });
      },
      finished: (step, result, own) => {
        if (result) this.results.set(step.key, result);
        this.finished.push(step);
        inner.finished(step, result, own);
      },
    };
  }
}
