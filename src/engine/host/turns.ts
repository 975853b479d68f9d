import type { Step } from '../../compile/model/plan.js';
import type { HostAccess } from '../access/host-access.js';
import type { ChangeTracker } from '../step/change-tracker.js';
import { runCheck } from '../step/check.js';

/** A step that ran on its own host, and what its operations did. */
export interface Turn {
  readonly step: Step;
  readonly tracker: ChangeTracker;
  /** Set if the step was checked again when later steps wrote its file: to the one that undid it, or else to none. */
  undoneBy?: Step[];
}

/** How many of a file's earlier writers are checked again after each write, which keeps the work linear. */
const MOST_WRITERS = 20;

/** The steps of a real run so far, for `findUndoneSteps`. */
export class Turns {
  readonly all: Turn[] = [];
  private readonly writers = new Map<string, Turn[]>();

  constructor(private readonly access: HostAccess) {}

  /**
   * Adds a step, and checks again the earlier steps that wrote its files. Right after a write the file is in the cache,
   * so that needs no round trip, as it would at the end of the run.
   */
  async add(step: Step, tracker: ChangeTracker): Promise<void> {
    const turn: Turn = { step, tracker };
    this.all.push(turn);
    const isCached = step.definition.effects === 'files';
    const earlier = new Set<Turn>();
    for (const path of tracker.paths) {
      const writers = this.writers.get(path) ?? [];
      for (const writer of writers) if (!writer.undoneBy?.length) earlier.add(writer);
      if (isCached) this.writers.set(path, [...writers.slice(1 - MOST_WRITERS), turn]);
    }
    await Promise.all(
      [...earlier].map(async (writer) => {
        const check = isCached ? await runCheck(writer.step, 'check', this.access, true) : undefined;
        writer.undoneBy = check && (check.verdict.kind === 'change' ? [step] : []);
      }),
    );
  }
}
