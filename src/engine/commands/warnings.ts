import { describeProblem, type Problem } from '../../input/problem.js';

/** Collects warnings without repeats, since the hosts of a fleet mostly have the same ones. */
export class Warnings {
  private readonly known = new Map<string, Problem>();

  get all(): Problem[] {
    return [...this.known.values()];
  }

  /** Returns the warnings that were not known yet. */
  add(warnings: readonly Problem[]): Problem[] {
    const fresh = warnings.filter((warning) => !this.known.has(describeProblem(warning)));
    for (const warning of fresh) this.known.set(describeProblem(warning), warning);
    return fresh;
  }
}
