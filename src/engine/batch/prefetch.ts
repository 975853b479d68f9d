import type { Plan, Step, StepKey } from '../../compile/model/plan.js';
import type { Probe, ProbeQuery } from '../../platform/api/probe.js';
import type { HostAccess } from '../access/host-access.js';
import { runCheck, type CheckResult } from '../step/check.js';
import { createsExist } from '../step/guards.js';

const SMALLEST_WINDOW = 16;

/** How many checks may run ahead of their turn in a whole run, as a multiple of the plan's length. */
const BUDGET_PER_STEP = 4;

/**
 * Runs the checks of a window of coming steps together, so that their queries share requests. A result is reused
 * while nothing has changed. After a change the check runs again, mostly from answers that are still cached.
 */
export class Prefetcher {
  private results = new Map<Step, CheckResult>();
  /** The `HostAccess.version` at which `results` were found. */
  private version = -1;
  /** What the check of a step that is likely to run a command has read, by the key of the step before it. */
  private readonly nextQueries = new Map<StepKey, readonly ProbeQuery[]>();
  private windowEnd = 0;
  private resets = 0;
  private missed = false;
  /** The index of the step at which the cache was last dropped or missed. */
  private lastReset = 0;
  private budget: number;
  /** A prefetch has lost its connection, as one that stalls does. Steps with a `timeout` then read only in their turn. */
  private mayHaveStalled = false;

  constructor(
    private readonly plan: Plan,
    private readonly access: HostAccess,
  ) {
    this.budget = BUDGET_PER_STEP * plan.length;
  }

  /**
   * Prefetches a new window from `index` on, unless the last one still covers it. A step that needs no request for its
   * own check starts none for the others, since its command might make their answers useless.
   */
  async prefetchFrom(index: number): Promise<void> {
    const { access } = this;
    if (access.resets !== this.resets || this.missed) {
      this.missed = false;
      this.resets = access.resets;
      this.lastReset = this.windowEnd = index;
    }
    if (index < this.windowEnd) return;
    this.windowEnd = index + 1;
    this.results = new Map();
    this.version = access.version;

    // A request has the shortest `timeout` of the steps that wait for it, since any of their reads may stall.
    const timed = new Set<Step>();
    const timeLeft = (): number | undefined =>
      timed.size === 0
        ? undefined
        : [...timed].reduce((least, { timeoutMs = least }) => Math.min(least, timeoutMs), Infinity);
    const check = async (at: number): Promise<void> => {
      const step = this.plan[at];
      if (!step || (step.timeoutMs !== undefined && this.mayHaveStalled)) return;
      if (step.timeoutMs !== undefined) timed.add(step);
      await this.checkEarly(step, this.plan[at - 1]);
      timed.delete(step);
    };
    const { epoch } = access.session;
    await access.within(timeLeft, async () => {
      const first = check(index);
      const needsRequest = await Promise.race([first.then(() => false), access.nextMiss().then(() => true)]);
      if (needsRequest) await Promise.all([first, ...this.widenWindow(index).map(check)]);
    });
    this.mayHaveStalled ||= access.session.epoch !== epoch;
  }

  /** The queries that the request of this step's change should ask again for the next step. */
  queriesAfter({ key }: Step): readonly ProbeQuery[] {
    return this.nextQueries.get(key) ?? [];
  }

  /** Returns the indexes of the steps that join the one at `index`. */
  private widenWindow(index: number): number[] {
    // Every command drops the cache, so always prefetching the rest would cost O(n²). Instead, a window takes half of
    // the budget that is left, or twice the steps since the last drop. Each of those adds up to O(n).
    const size = Math.max(SMALLEST_WINDOW, Math.floor(this.budget / 2), 2 * (index - this.lastReset));
    this.windowEnd = Math.min(index + size, this.plan.length);
    this.budget -= this.windowEnd - index;
    return Array.from({ length: this.windowEnd - index - 1 }, (_, offset) => index + 1 + offset);
  }

  private async checkEarly(step: Step, previous: Step | undefined): Promise<void> {
    const { access } = this;
    const guard = step.guards.creates.length > 0 ? access.track() : undefined;
    const [check] = await Promise.allSettled([
      runCheck(step, 'check', access, true).then((result) => this.keep(step, result)),
      guard && createsExist(step, guard.host),
    ]);
    if (check.status === 'rejected' || !previous || step.timeoutMs !== undefined) return;
    // Only a step that runs a command gains from this. Any other shares a request with the steps after it.
    const { verdict, queries } = check.value;
    if (verdict.kind !== 'change' || !verdict.operations.some(({ kind }) => kind === 'run')) return;
    const all = [...queries, ...(guard?.queries ?? [])];
    // Other probes ask a program, which may be slow, and would hold back the result of the change.
    const { files, accounts, program } = access.session.platform;
    const quick: readonly Probe[] = [...Object.values(files), ...Object.values(accounts), program];
    if (all.every(({ probe }) => quick.includes(probe))) this.nextQueries.set(previous.key, all);
  }

  /** What the step's check finds now. `isEarly` says that the step's turn has not come. */
  async check(step: Step, isEarly = false): Promise<CheckResult> {
    const { access } = this;
    if (access.version !== this.version)
      [this.results, this.version] = [new Map<Step, CheckResult>(), access.version];
    const known = this.results.get(step);
    if (known) return known;
    const { roundTrips } = access.session;
    const result = await runCheck(step, 'check', access, isEarly);
    // This check missed the cache, because an earlier change dropped its entries. The next steps will probably miss
    // too, so prefetch again.
    this.missed ||= access.session.roundTrips > roundTrips;
    return isEarly ? this.keep(step, result) : result;
  }

  private keep(step: Step, result: CheckResult): CheckResult {
    // A failed check is not kept: its error may come from another step's query in the same request.
    if (result.verdict.kind !== 'cannot') this.results.set(step, result);
    return result;
  }
}
