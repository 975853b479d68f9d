import {
  listenerOf,
  withPrereqTargets,
  type Plan,
  type Step,
  type StepKey,
} from '../../compile/model/plan.js';
import { isFatal, type Fatal } from '../../platform/session/errors.js';
import type { HostAccess } from '../access/host-access.js';
import { Batcher, ONE_STEP, type Group } from '../batch/batcher.js';
import { Prefetcher } from '../batch/prefetch.js';
import type { ProjectRun } from '../prune/project-run.js';
import { ChangeTracker } from '../step/change-tracker.js';
import { runCheck } from '../step/check.js';
import { clearsPendingReaction, decide, needsListener, type Decision } from '../step/decision.js';
import { lateOutcome, stopped, unknownOutcome, type StepOutcome } from '../step/outcome.js';
import { afterRead, withOutputs } from '../step/outputs.js';
import { anyChanged, triggersOf, type Results, type TargetResult } from '../step/requisites.js';
import { runStep } from '../step/run-step.js';
import type { StepContext } from '../step/step-context.js';
import { Uncertainty } from '../step/uncertainty.js';
import { confirmOrRevert } from './confirm-or-revert.js';
import { afterPlannedChange, type CrossHost, type OwnHost } from './cross-host.js';
import { isPrereqMet } from './prereq.js';
import { renewSteps } from './renew-steps.js';
import type { StepRecorder } from './results.js';
import { ArmedTimers } from './revert-timers.js';
import { Turns } from './turns.js';
import { findUndoneSteps } from './undone-steps.js';

/** A step that takes this long, as a large upload does, leaves the answers for later steps too old to believe. */
const LONG_STEP_MS = 5000;

export interface PlanContext extends OwnHost, Pick<StepContext, 'gate'> {
  readonly recorder: StepRecorder;
  readonly stop?: AbortSignal;
  readonly crossHost?: CrossHost;
  /** The results of the outside steps, which were checked before the run. */
  readonly checked?: ReadonlyMap<StepKey, TargetResult>;
  readonly record?: ProjectRun;
  readonly liveOutput?: boolean;
  /** With false, each step reads the host afresh and acts alone. Tests compare batching with that. */
  readonly batching?: boolean;
  /** Compiles the plan again, from the facts that a reboot has brought. */
  readonly recompile?: () => Promise<Plan | undefined>;
}

/** Runs one host's steps in order, and then their listeners. Returns the error that cut the run short, if one did. */
export const runPlan = (plan: Plan, context: PlanContext): Promise<Fatal | undefined> =>
  new StepLoop([...plan], context).run();

class StepLoop {
  private readonly prefetcher: Prefetcher;
  private readonly batcher: Batcher;
  private readonly timers: ArmedTimers;
  private readonly listeners: Step[] = [];
  /** Of the running step, and of later steps whose operations were in a batch. */
  private readonly trackers = new Map<StepKey, ChangeTracker>();
  /** The results of the waits for other hosts. */
  private readonly awaited = new Map<StepKey, TargetResult>();
  private readonly results: Results = {
    get: (key) =>
      this.context.recorder.results.get(key) ?? this.awaited.get(key) ?? this.context.checked?.get(key),
    has: (key) => this.results.get(key) !== undefined,
    values: () => this.context.recorder.results.values(),
  };
  private readonly unpublished = new Set<Step>();
  private readonly turns: Turns;
  private readonly uncertainty: Uncertainty | undefined;
  private fatal: Fatal | undefined;
  /** Why no further step runs. */
  private halt: string | undefined;

  constructor(
    private readonly plan: Step[],
    private readonly context: PlanContext,
  ) {
    this.prefetcher = new Prefetcher(plan, context.access);
    this.batcher = new Batcher(plan, this.prefetcher, (step, assumed) => this.isReadyToBatch(step, assumed));
    this.uncertainty = context.access.mode.dryRun ? new Uncertainty(this.results) : undefined;
    this.turns = new Turns(context.access);
    this.timers = new ArmedTimers(plan);
  }

  async run(): Promise<Fatal | undefined> {
    const { session } = this.context.access;
    let { boot } = session;
    for (let index = 0; index < this.plan.length;) {
      for (const shared of await this.nextGroup(index)) {
        const step = this.plan[index];
        if (step) await this.takeTurn(step, index++, shared);
        if (session.boot !== boot) await this.recompileFrom(index);
        boot = session.boot;
        await this.endTimers(this.plan[index]);
      }
    }
    for (const listener of this.listeners) await this.takeTurn(listener, this.plan.length, undefined);
    await this.endTimers('end');
    const { access, recorder } = this.context;
    const undone = this.isHalted()
      ? []
      : await findUndoneSteps(this.plan, this.turns.all, this.results, access);
    for (const notice of undone) recorder.notice(notice);
    return this.fatal;
  }

  /** The steps whose turn comes next: mostly one. If several can share a change, that change is made here. */
  private async nextGroup(index: number): Promise<Group> {
    const { access, recorder, batching = true } = this.context;
    const step = this.plan[index];
    if (!step || !batching || this.isHalted() || !this.isReadyToBatch(step)) return ONE_STEP;
    recorder.start(step);
    return (await this.unlessFatal(() => this.batcher.runFrom(index, this.contextOn(access)))) ?? ONE_STEP;
  }

  /** Runs a step, unless it has a `shared` outcome from its group, and records the result. */
  private async takeTurn(planned: Step, index: number, shared: StepOutcome | undefined): Promise<void> {
    const { recorder, pending, access } = this.context;
    for (const each of withPrereqTargets(planned, (key) => this.plan.find((each) => each.key === key)))
      if (each.waits && !planned.listenerOf && !this.isHalted()) await this.waitForOthers(each);
    const { step, decision } = await withOutputs(planned, this.decide(planned), this.results, access);
    const tracker = this.trackerOf(step);
    let outcome: StepOutcome | undefined;
    if (decision.action !== 'omit') {
      if (shared) recorder.start(step);
      const ran = shared ?? (this.isHalted() ? undefined : await this.runAlone(step, index, decision));
      const own = (outcome = afterRead(
        step,
        tracker.describe(ran ?? this.outcomeAfterHalt(tracker)),
        access,
      ));
      await this.unlessFatal(() => tracker.updateReactions(own));
      recorder.finish(step, this.uncertainty?.mark(step, decision, own) ?? own);
      this.context.record?.finished(step, own);
      if (!own.stopped && !own.ranOn && !step.listenerOf && !this.fatal)
        await this.unlessFatal(() => this.turns.add(step, tracker));
      if (own.status === 'failed') this.haltIfFailhard(step);
      if (needsListener(step, own)) this.listeners.push(listenerOf(step));
    }
    if (clearsPendingReaction(step, decision, outcome, this.results)) pending.clear(step);
    this.trackers.delete(step.key);
    this.unpublished.add(step);
    this.publish();
  }

  private async waitForOthers(step: Step): Promise<void> {
    const { access, crossHost } = this.context;
    const results =
      crossHost && (await this.unlessFatal(() => access.waitFor(crossHost.waitFor(step, this.context))));
    for (const [key, result] of results ?? []) this.awaited.set(key, result);
    // A change on another host may show on this one, through a shared disk or database.
    if (!access.mode.dryRun && this.followsChangeElsewhere(step)) access.dropCache();
  }

  private followsChangeElsewhere({ waits = [] }: Step): boolean {
    return waits.some(({ key }) => this.awaited.get(key)?.status === 'changed');
  }

  /** Tells the other hosts of each finished step, unless its change may still be reverted. */
  private publish(): void {
    for (const step of this.unpublished) {
      if (this.timers.timerOf(step)) continue;
      this.unpublished.delete(step);
      this.context.crossHost?.finished(step, this.context.recorder.results.get(step.key), this.context);
    }
  }

  /** Returns undefined if the host was lost meanwhile. */
  private async runAlone(
    step: Step,
    index: number,
    decision: Exclude<Decision, { action: 'omit' }>,
  ): Promise<StepOutcome | undefined> {
    if (decision.action === 'skip') return decision.outcome;
    const { access: own, recorder, pending, crossHost, batching = true } = this.context;
    const run = async (access: HostAccess): Promise<StepOutcome> => {
      if (batching) await this.prefetcher.prefetchFrom(index);
      else own.dropCache();
      const { plan, results } = this;
      if (decision.action !== 'react' && !(await isPrereqMet(step, { plan, results, access: own, pending })))
        return stopped('ok', 'no "prereq" target is about to change');
      const outcome = this.trackerOf(step).describe(
        await runStep(step, decision.action, this.contextOn(access)),
      );
      if (access.mode.dryRun && this.followsChangeElsewhere(step)) return afterPlannedChange(step, outcome);
      return decision.isLate ? lateOutcome(outcome, pending.since(step)) : outcome;
    };
    recorder.start(step);
    return this.unlessFatal(() =>
      own.waitFor(crossHost ? crossHost.route(step, this.context, run) : run(own), LONG_STEP_MS),
    );
  }

  private decide(step: Step): Decision {
    const { record, pending } = this.context;
    return record?.holdBack(step) ?? decide(step, this.results, pending.of(step));
  }

  private isReadyToBatch(step: Step, assumed: readonly StepKey[] = []): boolean {
    const { pending, record } = this.context;
    return (
      step.batchable &&
      // A timer may revert between two steps, and change what the second one's guard would find.
      (step.guards.unless.length === 0 || !this.timers.anyArmed) &&
      !record?.holdBack(step) &&
      !pending.of(step) &&
      step.requisites.require.every(
        (key) => assumed.includes(key) || ['ok', 'changed'].includes(this.results.get(key)?.status ?? ''),
      )
    );
  }

  private contextOn(access: HostAccess): StepContext {
    const { access: own, stop, recorder, liveOutput, gate } = this.context;
    return {
      access,
      stop,
      gate,
      check: (step) => (access === own ? this.prefetcher.check(step) : runCheck(step, 'check', access)),
      queriesAfter: (step) => (access === own ? this.prefetcher.queriesAfter(step) : []),
      hasPassedGuard: (step) => this.batcher.passedGuard === step,
      hasChangedRequisite: (step) =>
        anyChanged([...step.requisites.require, ...triggersOf(step)], this.results),
      trackerOf: (step) => this.trackerOf(step),
      onActivity: (activity) => recorder.activity(activity),
      onOutput: liveOutput ? recorder.outputListener() : undefined,
    };
  }

  private trackerOf(step: Step): ChangeTracker {
    const { pending, access, crossHost, record } = this.context;
    const tracker =
      this.trackers.get(step.key) ??
      new ChangeTracker(step, {
        pending,
        session: access.session,
        dryRun: access.mode.dryRun,
        timers: this.timers,
        record,
        stampsFor: (each) => crossHost?.stampsFor(each, this.context),
      });
    this.trackers.set(step.key, tracker);
    return tracker;
  }

  private async endTimers(next: Step | 'end' | undefined): Promise<void> {
    const { access, recorder } = this.context;
    for (let timer; (timer = this.timers.takeDue(recorder.results, next));) {
      const unconfirmed = await confirmOrRevert(timer, this.timers, recorder.results, access.session);
      if (!unconfirmed) continue;
      if (unconfirmed.fatal) this.haltOn(unconfirmed.fatal);
      access.dropCache();
      for (const step of unconfirmed.steps) {
        recorder.fail(step, unconfirmed.comment);
        this.context.record?.noteFailure(step, 'failed');
        this.haltIfFailhard(step);
      }
    }
    this.publish();
  }

  private async recompileFrom(first: number): Promise<void> {
    const { recompile, recorder } = this.context;
    if (recompile && this.halt === undefined && !renewSteps(this.plan, first, await recompile()))
      recorder.notice('The facts after the reboot give other steps. This run keeps its own: apply again.');
  }

  private isHalted(): boolean {
    if (this.context.stop?.aborted) this.halt ??= 'the run was interrupted';
    if (this.context.gate?.refusal) this.halt ??= 'the plan is stale';
    return this.halt !== undefined;
  }

  private haltIfFailhard(step: Step): void {
    if (step.failhard) this.halt ??= `${step.id} (${step.function}) failed, with "failhard"`;
  }

  private haltOn(error: Fatal): void {
    this.fatal ??= error;
    this.halt = 'the connection to the host had ended';
  }

  private outcomeAfterHalt({ wasSent }: ChangeTracker): StepOutcome {
    if (!this.fatal || !wasSent) return stopped('skipped', this.halt ?? '');
    return unknownOutcome(`${this.fatal.message}\nWhat had started goes on to its end on the host.`);
  }

  /** Returns undefined, and halts the run, if `work` loses the host. */
  private async unlessFatal<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!isFatal(error)) throw error;
      this.haltOn(error);
      return undefined;
    }
  }
}
