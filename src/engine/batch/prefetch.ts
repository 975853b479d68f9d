import type { Plan, Step } from '../../compile/model/plan.js';
import { createsExist } from '../step/guards.js';
import { runCheck, type CheckResult } from '../step/check.js';
import type { HostAccess } from '../access/host-access.js';

const SMALLEST_WINDOW = 16;

/** How many times over a plan may be checked early before windows shrink to what recent progress has earned. */
const ALLOWANCE = 4;

/**
 * Starts the checks of coming steps together, so that their questions share requests. What they find is only
 * used while nothing has changed; otherwise they have just filled the cache.
 */
export class LookAhead {
  private early = new Map<Step, CheckResult>();
  private earlyVersion = -1;
  private end = 0;
  private resets = 0;
  private missed = false;
  private lastReset = 0;
  private allowance: number;

  constructor(
    private readonly plan: Plan,
    private readonly bench: HostAccess,
  ) {
    this.allowance = ALLOWANCE * plan.length;
  }

  /** Call before the step at `index` reads anything. */
  async reach(index: number): Promise<void> {
    const { bench } = this;
    if (bench.resets !== this.resets || this.missed) {
      this.missed = false;
      this.resets = bench.resets;
      this.lastReset = this.end = index;
    }
    if (index < this.end) return;
    // Either term adds up to a multiple of the plan's length, however many commands drop the cache.
    const size = Math.max(SMALLEST_WINDOW, Math.floor(this.allowance / 2), 2 * (index - this.lastReset));
    const steps = this.plan.slice(index, index + size);
    this.allowance -= steps.length;
    this.end = index + steps.length;
    this.early = new Map();
    this.earlyVersion = bench.version;
    await Promise.allSettled(steps.flatMap((step) => [createsExist(step, bench), this.examineEarly(step)]));
  }

  /** The step's check, as of now. */
  async examine(step: Step): Promise<CheckResult> {
    const early = this.bench.version === this.earlyVersion ? this.early.get(step) : undefined;
    this.early.delete(step);
    return early ?? this.examineAnew(step, false);
  }

  /** What the check of the step at `index` would find if its turn came now. It is kept for that turn. */
  async peek(step: Step, index: number): Promise<CheckResult> {
    await this.reach(index);
    if (this.bench.version !== this.earlyVersion) {
      this.early = new Map();
      this.earlyVersion = this.bench.version;
    }
    return this.early.get(step) ?? this.keep(step, await this.examineAnew(step, true));
  }

  private async examineAnew(step: Step, lookingAhead: boolean): Promise<CheckResult> {
    const { roundTrips } = this.bench.session;
    const examination = await runCheck(step, 'check', this.bench, lookingAhead);
    // What a change took from this step, such as all below a new directory, the next ones mostly lack too.
    this.missed ||= this.bench.session.roundTrips > roundTrips;
    return examination;
  }

  private async examineEarly(step: Step): Promise<void> {
    this.keep(step, await runCheck(step, 'check', this.bench, true));
  }

  private keep(step: Step, examination: CheckResult): CheckResult {
    // An error may come from another step's question in the same batch.
    if (examination.verdict.kind !== 'cannot') this.early.set(step, examination);
    return examination;
  }
}
