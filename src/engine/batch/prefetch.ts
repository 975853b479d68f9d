import type { Plan, Step } from '../../compile/model/plan.js';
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

  /** Prefetches a new window from `index` on, unless the last one still covers it. */
  async prefetchFrom(index: number): Promise<void> {
    const { access } = this;
    if (access.resets !== this.resets || this.missed) {
      this.missed = false;
      this.resets = access.resets;
      this.lastReset = this.windowEnd = index;
    }
    if (index < this.windowEnd) return;
    // Every command drops the cache, so always prefetching the rest would cost O(n²). Instead, a window takes half of
    // the budget that is left, or twice the steps since the last drop. Each of those adds up to O(n).
    const size = Math.max(SMALLEST_WINDOW, Math.floor(this.budget / 2), 2 * (index - this.lastReset));
    const steps = this.plan.slice(index, index + size);
    this.budget -= steps.length;
    this.windowEnd = index + steps.length;
    this.results = new Map();
    this.version = access.version;
    await this.checkEarly(steps);
  }

  /** A request has the shortest `timeout` of the steps that wait for it, since any of their reads may stall. */
  private async checkEarly(window: readonly Step[]): Promise<void> {
    const { access } = this;
    const steps = window.filter(({ timeoutMs }) => timeoutMs === undefined || !this.mayHaveStalled);
    const timed = new Set(steps.filter(({ timeoutMs }) => timeoutMs !== undefined));
    const timeLeft = (): number | undefined =>
      timed.size === 0
        ? undefined
        : [...timed].reduce((least, { timeoutMs = least }) => Math.min(least, timeoutMs), Infinity);
    const check = async (step: Step): Promise<void> => {
      await Promise.allSettled([
        createsExist(step, access),
        runCheck(step, 'check', access, true).then((result) => this.keep(step, result)),
      ]);
      timed.delete(step);
    };
    const { epoch } = access.session;
    await access.within(timeLeft, () => Promise.all(steps.map(check)));
    this.mayHaveStalled ||= access.session.epoch !== epoch;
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
