import type { Step } from '../../compile/model/plan.js';
import type { Part } from './fingerprints.js';
import type { HostApproval } from './host-approval.js';

/**
 * Remembers which hosts' steps have changed what in this run. A plan judges each host alone. So if several hosts edit
 * one file through `delegate`, each but the first finds that file in a state that no plan showed.
 */
export class SharedChanges {
  private readonly changers = new Map<string, Set<string>>();

  add(origin: string, step: Step, parts: readonly Part[]): void {
    for (const place of placesOf(origin, step, parts))
      this.changers.set(place, (this.changers.get(place) ?? new Set<string>()).add(origin));
  }

  /** The plan showed a change by this step, and another host's step has since changed the same place. */
  explains(origin: string, step: Step, parts: readonly Part[], approval: HostApproval): boolean {
    if (!approval.of(step)?.shown?.length) return false;
    return placesOf(origin, step, parts).some((place) => {
      const changers = this.changers.get(place);
      return !!changers && changers.size > (changers.has(origin) ? 1 : 0);
    });
  }
}

/** A command names no path, so all commands of one function on a host count as one place. */
const placesOf = (origin: string, step: Step, parts: readonly Part[]): string[] =>
  parts
    .flatMap(({ isCommand, paths = [] }) => (isCommand ? [step.function] : paths))
    .map((what) => `${step.delegate ?? origin}\0${what}`);
