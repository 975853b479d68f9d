import type { Plan, Step, StepLabel } from '../../compile/model/plan.js';
import { conclude, type Conclusion } from '../step/result.js';
import { identityOf, triggersOf, type Debts } from '../step/pending-reactions.js';
import type { Emit, StepStatus } from '../events/events.js';
import { runCheck } from '../step/check.js';
import { isFatal, type Fatal } from '../../platform/session/errors.js';
import { Joiner } from '../batch/batch.js';
import { LookAhead } from '../batch/prefetch.js';
import { labelOf, PlanRecord } from './results.js';
import { isChangeComing } from './prereq.js';
import { anyChanged, didNotSucceed, stoppedByRequisites } from '../step/requisites.js';
import { judge, Sentinels } from './revert-timers.js';
import { runReaction, runStep, type StepEnd, type StepSetting } from '../step/run-step.js';
import { Turn } from '../step/step-context.js';
import type { HostAccess } from '../access/host-access.js';

/** Decides where a step runs, and whether: `run` takes it to its end on this host, or on another's bench. */
export type Route = (
  step: Step,
  run: (elsewhere?: HostAccess) => Promise<StepEnd>,
  own: HostAccess,
) => Promise<StepEnd>;

export interface PlanSetting {
  readonly host: string;
  readonly bench: HostAccess;
  readonly debts: Debts;
  readonly emit: Emit;
  readonly stop: AbortSignal | undefined;
  readonly route?: Route;
  /** With false, each step reads the host afresh and acts alone. Tests compare batching with that. */
  readonly batching?: boolean;
  readonly liveOutput?: boolean;
  /** Compiles the plan again, from the facts that a reboot has brought. */
  readonly recompile?: () => Promise<Plan | undefined>;
  /** These run only if a note says that they owe a reaction. */
  readonly onlyIfOwed?: ReadonlySet<Step>;
}

export interface PlanEnd {
  readonly status: StepStatus;
  readonly changed: number;
  readonly failed: number;
  /** What cut the run short. */
  readonly fatal: Fatal | undefined;
}

type Run = (where: StepSetting, turn: Turn) => Promise<StepEnd>;

/** Runs one host's steps in order, then the reactions that `listen` has left for the end. Every step gets a result. */
export const runPlan = (plan: Plan, setting: PlanSetting): Promise<PlanEnd> =>
  new PlanRun([...plan], setting).run();

class PlanRun {
  private readonly record: PlanRecord;
  private readonly lookAhead: LookAhead;
  private readonly sentinels: Sentinels;
  private readonly here: StepSetting;
  private readonly joiner: Joiner;
  private fatal: Fatal | undefined;
  private halt: string | undefined;

  constructor(
    private readonly plan: Step[],
    private readonly setting: PlanSetting,
  ) {
    const { host, emit, bench, debts, stop } = setting;
    this.record = new PlanRecord(host, emit);
    this.lookAhead = new LookAhead(plan, bench);
    this.sentinels = new Sentinels(plan);
    this.here = { bench, stop, check: (step) => this.lookAhead.examine(step) };
    this.joiner = new Joiner(plan, this.record.results, {
      ...this.here,
      peek: (step, index) => this.lookAhead.peek(step, index),
      owes: (step) => setting.onlyIfOwed?.has(step) === true || debts.owedBy(step) !== undefined,
    });
  }

  async run(): Promise<PlanEnd> {
    const { results } = this.record;
    const { session } = this.setting.bench;
    const listeners: Step[] = [];
    for (const [index, step] of this.plan.entries()) {
      const { boot } = session;
      if (await this.takeStep(step, index)) listeners.push(step);
      if (session.boot !== boot) await this.renewFrom(index + 1);
      await this.judgeDue(index);
    }
    for (const step of listeners) await this.takeListener(step);
    await this.judgeDue(this.plan.length);
    const count = (wanted: StepStatus): number => results.filter(({ status }) => status === wanted).length;
    return {
      status: this.record.status,
      changed: count('changed'),
      failed: count('failed'),
      fatal: this.fatal,
    };
  }

  /** True if the step listens, and may have to react at the end. */
  private async takeStep(step: Step, index: number): Promise<boolean> {
    const { debts, onlyIfOwed } = this.setting;
    const { results } = this.record;
    const { watch, onchanges, listen } = step.requisites;
    const owed = onlyIfOwed?.has(step)
      ? debts.owedBy(step) !== undefined
      : debts.inheritedBy(step) !== undefined;
    const paysNow = owed && (listen.length === 0 || watch.length + onchanges.length > 0);
    // Under `onchanges` alone, to run is all the reaction there is.
    const reacts = watch.length > 0 || onchanges.length === 0;
    const preempted =
      onlyIfOwed?.has(step) && !owed
        ? conclude('ok', 'nothing that it watches changed')
        : stoppedByRequisites(step, results, owed);
    const run: Run = async (where, turn) => {
      const { batching = true, bench } = this.setting;
      if (batching) await this.lookAhead.reach(index);
      else bench.dropCache();
      if (!(await isChangeComing(step, this.plan, results, this.setting)))
        return { conclusion: conclude('ok', 'no "prereq" target is about to change'), held: true };
      const shared = batching && where === this.here ? await this.joiner.join(step, index, turn) : undefined;
      return shared ?? runStep(step, (paysNow && reacts) || anyChanged(watch, results), where);
    };
    const { conclusion, held } = await this.take(
      step,
      labelOf(step),
      paysNow ? this.paying(step, run) : run,
      preempted,
    );
    const succeeded = conclusion.status === 'ok' || conclusion.status === 'changed';
    // A target that failed may have changed something, and then its note has to stay.
    const unmet =
      preempted !== undefined && triggersOf(step).some((target) => didNotSucceed(results[target]));
    if (succeeded && !unmet && (listen.length === 0 || held)) debts.settle(step);
    return succeeded && !held && listen.length > 0;
  }

  private async takeListener(step: Step): Promise<void> {
    const { debts } = this.setting;
    const { results } = this.record;
    const { watch, onchanges, listen } = step.requisites;
    const allWell = !listen.some((target) => didNotSucceed(results[target]));
    const pays = allWell && watch.length + onchanges.length === 0 && debts.inheritedBy(step) !== undefined;
    if (pays || anyChanged(listen, results)) {
      const run: Run = (where) => runReaction(step, where);
      const label = { ...labelOf(step), id: `listener_${step.id}` };
      const { status } = (await this.take(step, label, pays ? this.paying(step, run) : run)).conclusion;
      this.sentinels.listened(step, results.at(-1));
      if (status === 'failed' || status === 'skipped') return;
    }
    if (allWell) debts.settle(step);
  }

  private paying(step: Step, run: Run): Run {
    const job = this.setting.debts.inheritedBy(step)?.job;
    return async (where, turn) => {
      const end = await run(where, turn);
      const { status, comment } = end.conclusion;
      if (status !== 'changed' || this.setting.onlyIfOwed) return end;
      return {
        ...end,
        conclusion: {
          ...end.conclusion,
          comment: `${comment} (owed since ${job ? `job ${job}` : 'an earlier run'})`,
        },
      };
    };
  }

  private async take(step: Step, label: StepLabel, run: Run, preempted?: Conclusion): Promise<StepEnd> {
    if (this.setting.stop?.aborted) this.halt ??= 'the run was interrupted';
    const stopped = this.halt === undefined ? preempted : conclude('skipped', this.halt);
    const shared = this.joiner.take(step);
    if (shared) this.record.begin(label);
    const end: StepEnd =
      shared ?? (stopped ? { conclusion: stopped, held: true } : await this.attempt(step, label, run));
    if (end.conclusion.status === 'failed' && step.failhard)
      this.halt ??= `${step.id} (${step.function}) failed, with "failhard"`;
    this.record.finish(label, end.conclusion);
    return end;
  }

  private async attempt(step: Step, label: StepLabel, run: Run): Promise<StepEnd> {
    const { bench, debts, stop, route, liveOutput } = this.setting;
    const index = this.record.results.length;
    const acts = bench.acts;
    this.record.begin(label);
    const turn = new Turn(step, {
      bench,
      debts,
      guards: () => ({ revertTimer: this.sentinels.post(index), replayFor: this.sentinels.watching(step) }),
      isLast: index >= this.plan.length,
      onOutput: liveOutput ? (stream, text) => this.record.output(stream, text) : undefined,
    });
    const at = (elsewhere?: HostAccess): Promise<StepEnd> => {
      if (!elsewhere) return run(this.here, turn);
      turn.lend(elsewhere);
      return run({ bench: elsewhere, stop, check: (each) => runCheck(each, 'check', elsewhere) }, turn);
    };
    let end: StepEnd | undefined;
    try {
      end = await (route ? route(step, at, bench) : at());
      await turn.end(end.conclusion);
      return end;
    } catch (error) {
      const { message } = this.cutShort(error);
      const unknown = `outcome unknown: ${message}\nWhat had started goes on to its end on the host.`;
      const conclusion =
        bench.acts > acts ? conclude('failed', unknown) : conclude('skipped', this.halt ?? '');
      this.joiner.lose(conclusion);
      return end ?? { conclusion };
    }
  }

  private async judgeDue(index: number): Promise<void> {
    const { bench } = this.setting;
    for (const sentinel of this.sentinels.takeDue(index)) {
      const doubt = this.sentinels.doubtAbout(sentinel, this.record.results);
      const comment = await judge(sentinel, bench.session, doubt).catch((error: unknown) => {
        if (isFatal(error)) this.cutShort(error);
        return `The change could not be confirmed, so the host reverts it by itself: ${(error as Error).message}`;
      });
      if (comment === undefined) continue;
      bench.dropCache();
      this.record.fail(sentinel.index, comment);
      const step = this.plan[sentinel.index];
      if (step?.failhard) this.halt ??= `${step.id} (${step.function}) failed, with "failhard"`;
    }
  }

  /** The steps that are left take their arguments from the new facts. Which steps there are is settled. */
  private async renewFrom(first: number): Promise<void> {
    if (!this.setting.recompile || this.halt !== undefined) return;
    const renewed = new Map((await this.setting.recompile())?.map((step) => [identityOf(step), step]));
    const rest = this.plan.slice(first);
    for (const [offset, step] of rest.entries()) {
      // It has run. A second check would find its change in place, and nothing would react to it.
      if (this.joiner.holds(step)) continue;
      const { args, guards } = renewed.get(identityOf(step)) ?? step;
      this.plan[first + offset] = { ...step, args, guards };
    }
    if (rest.some((step) => !renewed.has(identityOf(step))))
      this.record.notice('The facts after the reboot give other steps. This run keeps its own: apply again.');
  }

  private cutShort(error: unknown): Fatal {
    if (!isFatal(error)) throw error;
    this.fatal ??= error;
    this.halt = 'the connection to the host had ended';
    return error;
  }
}
